"""Templates within limits, which both ends need: for a study's prompts and for a model's chat."""
