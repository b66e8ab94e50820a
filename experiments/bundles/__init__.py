"""Moves a run between workspaces, as one file. What arrives is data, and stays so until allowed."""
