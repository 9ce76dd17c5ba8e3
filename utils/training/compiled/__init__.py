"""The CPU back end: loops compiled by numba, run on plain threads."""
