"""Qwen2.5, Qwen3, Granite 4, and tools that were described in the prompt.

<tool_call>{"name": "look", "arguments": {"q": "cat"}}</tool_call>
"""

import re
from collections.abc import Container

from experiments.toolcalls.attempt import Format, Found, is_only_mentioned
from experiments.toolcalls.json_calls import read_calls

_END = re.compile(r"</tool_call>|(?=<tool_call>)")


def _read(opener: re.Match[str], offered: Container[str]) -> Found:
    if is_only_mentioned(opener):
        return [], opener.end()
    return read_calls(opener.string, opener.end(), _END)


FORMAT = Format("<tool_call>", _read)
