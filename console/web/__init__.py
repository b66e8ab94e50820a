"""The Gradio app. Pages reach the workspace only through a `Lab`, so guests can share them."""
