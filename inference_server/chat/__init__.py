"""Turns a conversation into the prompt that its model was trained to read."""
