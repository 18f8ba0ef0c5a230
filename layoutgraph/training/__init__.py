"""Data sets, synthetic invoices, aligning values to words, the training loop and metrics."""
