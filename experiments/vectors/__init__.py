"""Steering vectors: training them, keeping them, and exchanging them with llama.cpp."""
