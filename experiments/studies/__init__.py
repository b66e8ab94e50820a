"""What a study is, how it is read, and how it expands to trials."""
