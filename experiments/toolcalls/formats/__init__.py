"""The ways in which models write tool calls. A new one is a module and a line here.

The sidecar lets a template show tools only if it writes `protos.tool_words.READABLE_CALL`.
"""

from experiments.toolcalls.formats import (
    deepseek,
    gemma,
    glm,
    harmony,
    llama,
    mistral,
    pythonic,
    qwen,
    xml,
)

FORMATS = (
    xml.FORMAT,
    glm.FORMAT,
    qwen.FORMAT,
    mistral.FORMAT,
    gemma.FORMAT,
    harmony.FORMAT,
    deepseek.FORMAT,
    llama.FORMAT,
    pythonic.FORMAT,
)
"""Where two open at the same place, the earlier one reads the call."""
