"""The algorithms, figures and tools behind the course Momentum to GloVe."""
