"""What a model reference means, and the files behind it."""
