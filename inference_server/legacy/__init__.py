"""Pre-GGUF GGML files, which llama.cpp no longer opens, served through ctransformers."""
