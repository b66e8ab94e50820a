"""The sidecar: keeps models resident and turns requests into tokens and log-probabilities."""
