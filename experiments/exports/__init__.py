"""A run's trials in other people's formats, one file each. All of them stream."""
