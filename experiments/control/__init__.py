"""Dials for a model's behaviour, and how well they work."""
