# Models that can be named without a models.yaml. An entry of your own with the same name comes first.
gpt-4o-mini: {provider: openai, model: gpt-4o-mini}
gpt-4.1: {provider: openai, model: gpt-4.1}
gpt-5-mini: {provider: openai, model: gpt-5-mini, max_tokens: 4096}
claude-haiku-4-5: {provider: anthropic, model: claude-haiku-4-5}
claude-sonnet-4-6: {provider: anthropic, model: claude-sonnet-4-6}
gemini-3.8-flash: {provider: google, model: gemini-3.8-flash, max_tokens: 4096}
qwen-plus: {provider: qwen, model: qwen-plus}
openrouter-llama-3.3-70b: {provider: openrouter, model: meta-llama/llama-3.3-70b-instruct}
ollama-llama3.2: {provider: ollama, model: llama3.2}
ollama-qwen3-8b: {provider: ollama, model: "qwen3:8b", max_tokens: 4096, context_window: 8192}
lm-studio-gpt-oss-20b: {provider: lm_studio, model: openai/gpt-oss-20b, max_tokens: 4096}
llama-server: {provider: llama_server, model: default}
