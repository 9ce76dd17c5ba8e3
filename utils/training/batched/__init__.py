"""The torch back end: large batches on any device, built for the GPU."""
