"""How many items and repeats a study needs, and what they will cost."""
