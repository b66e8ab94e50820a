"""A run as one HTML page for its readers."""
