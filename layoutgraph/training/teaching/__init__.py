"""Teach a model a user's own documents and fields."""
