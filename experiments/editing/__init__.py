"""Writes studies as YAML for people to read, and changes YAML that people have written."""
