"""Heuristics that read from English prose what the writer says that it will do."""
