"""The one effect that a plan or a stop rule is about."""
