"""Reads attempts to call a tool out of a reply. Nothing is ever executed."""
