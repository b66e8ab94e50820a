"""The Build page: forms over a study's YAML, which stays the only copy of the study."""
