"""Keeps documents in TinyDB and never loses one."""
