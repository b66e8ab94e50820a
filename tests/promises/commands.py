"""Every command, with its arguments and each spelling of each flag."""

from enum import EnumType
from typing import Literal, get_args, get_origin

import typer.main


def describe(app):
    return dict(_entries("ethogram", typer.main.get_command(app)))


def _entries(path, command):
    yield path, {"is": "command"}
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for place, argument in enumerate(arguments, start=1):
        yield f"{path} <{place}>", _traits(argument)
    for option in (one for one in command.params if one not in arguments):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{path} {flag}", _traits(option)
    for name, inner in getattr(command, "commands", {}).items():
        yield from _entries(f"{path} {name}", inner)


def _traits(parameter):
    traits = {
        "is": "switch" if getattr(parameter, "is_flag", False) else "value",
        "takes": _taken(parameter.type_descriptor.annotation),
        "repeatable": parameter.multiple or parameter.nargs == -1 or None,
        "required": parameter.required or None,
        "default": None if parameter.required else _plain(parameter.default),
        "least": getattr(parameter, "min", None),
        "most": getattr(parameter, "max", None),
    }
    return {trait: value for trait, value in traits.items() if value is not None}


def _taken(kind):
    """Text and paths take any word."""
    if get_origin(kind) is list:
        return _taken(*get_args(kind))
    if get_origin(kind) is Literal or isinstance(kind, EnumType):
        return sorted(str(_plain(choice)) for choice in get_args(kind) or kind)
    return {bool: ["bool"], int: ["int"], float: ["float", "int"]}.get(kind, ["Any"])


def _plain(value):
    value = getattr(value, "value", value)
    return value if isinstance(value, str | int | float | None) else str(value)
