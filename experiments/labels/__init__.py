"""Checks a judge against labels, and corrects rates and effects for its errors."""
