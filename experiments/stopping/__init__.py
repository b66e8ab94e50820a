"""A study's `stop`: rounds, the confidence sequence over them, and what a stopped run may say."""
