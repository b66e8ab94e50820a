"""The two thin front ends: the Gradio app and the command line."""
