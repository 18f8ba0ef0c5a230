"""Words to a graph with features. NumPy only, and the same code in training and in use."""
