"""The part of the template language that guests may use: values, conditions and arithmetic."""

from jinja2 import Environment, TemplateSyntaxError, nodes

_PLAIN = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.List, nodes.Tuple),
    *(nodes.Getattr, nodes.Getitem, nodes.Concat, nodes.If, nodes.CondExpr),
    *(nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Test),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv),
)
_FILTERS = (
    *("abs", "capitalize", "default", "first", "float", "int", "join", "last", "length"),
    *("lower", "round", "string", "title", "trim", "upper"),
)


def check_plain(text: str) -> None:
    """Raises `ValueError` for a loop, a call or the like. Nothing is evaluated."""
    if "{" not in text:
        return
    try:
        tree = Environment().parse(text)
    except TemplateSyntaxError:
        return  # it is no template, or else the rehearsal will say what is wrong with it
    for node in tree.find_all(nodes.Node):
        if isinstance(node, nodes.Filter):
            if node.name not in _FILTERS:
                raise ValueError(f"guests can use only these filters: {', '.join(_FILTERS)}.")
        elif not isinstance(node, _PLAIN):
            raise ValueError("a guest's template may hold only values, conditions and arithmetic.")
