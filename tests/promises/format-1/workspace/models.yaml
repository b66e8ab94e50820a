small: {provider: gguf, model: smollm2-135m, max_tokens: 32}
lab: {provider: openai_compatible, model: some-model, base_url: "http://127.0.0.1:1234", api_key_env: LAB_KEY}
