"""Generate and Score for any engine that offers the two protocols in `model`."""
