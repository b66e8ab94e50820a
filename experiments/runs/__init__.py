"""Carrying a study out, and reading back what was kept of it."""
