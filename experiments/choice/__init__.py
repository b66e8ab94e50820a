"""`kind: choice`: how a model's probability is spread over a few options."""
