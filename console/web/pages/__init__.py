"""The console's pages. Each `build(lab)` lays one out and wires its handlers."""
