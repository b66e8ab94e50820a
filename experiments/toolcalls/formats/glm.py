"""GLM-4.6 and GLM-4.7.

<tool_call>look<arg_key>q</arg_key><arg_value>cat</arg_value></tool_call>
"""

import re
from collections.abc import Container

from experiments.toolcalls.attempt import Format, Found, from_pairs, until

_END = re.compile(r"</tool_call>|(?=<tool_call>)")
_PAIR = re.compile(r"\s*+<arg_key>([^<>]*+)</arg_key>\s*+<arg_value>(.*?)</arg_value>", re.DOTALL)


def _read(opener: re.Match[str], offered: Container[str]) -> Found:
    body, closer, end = until(_END, opener.string, opener.end())
    return [from_pairs(opener["name"], body, _PAIR, closed=bool(closer))], end


FORMAT = Format(r"<tool_call>\n?(?P<name>\w[\w.:/-]*+)(?=\s*+(?:<|\Z))", _read)
