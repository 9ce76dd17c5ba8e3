"""What the notebooks need to start, to be copied and to be run."""
