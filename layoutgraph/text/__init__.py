"""Tokens, and parsers for amounts, dates and ids: a leaf that the features and the invoice both use."""
