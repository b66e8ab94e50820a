"""Results in words and tables, apart from how they are shown."""
