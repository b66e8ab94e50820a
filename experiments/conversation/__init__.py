"""Conversation suites: fixed cases that press a model, with evidence for every score."""
