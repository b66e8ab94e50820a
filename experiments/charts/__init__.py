"""Altair charts of an analysis."""
