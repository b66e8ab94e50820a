"""Reads English prose for the rule-based judges. Nothing here knows what a study is."""
