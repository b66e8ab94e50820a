"""The Models page: what can be run, what is in memory, and a playground."""
