"""The Library page: entries in YAML, and steering vectors."""
