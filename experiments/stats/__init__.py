"""From the long table to estimates, effects and their intervals."""
