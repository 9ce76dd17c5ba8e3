"""Proves each way of using the course by running it: `python -m tools.routes --help`."""
