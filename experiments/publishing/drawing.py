"""Charts as SVG that can stand inside a page, beside other charts."""

import re
from typing import Any
from xml.etree import ElementTree

import vl_convert
from markupsafe import Markup

from experiments.charts.gallery import Titled

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
"""Text is measured in the first, which the renderer has. The next two are as wide."""
_REFERENCE = re.compile(r"\Aurl\(#")


def inline_svg(titled: Titled, prefix: str) -> Markup:
    """It is parsed and written anew, so its text is escaped whatever the renderer did.

    A page has one space of ids, so those of its gradients and clips get the prefix.
    """
    spec = _legible(titled.chart.to_dict())
    spec["config"]["font"] = _FONT
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(spec))
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        for name in element.attrib.keys() & {"fill", "stroke", "clip-path"}:
            element.set(name, _REFERENCE.sub(f"url(#{prefix}-", element.attrib[name]))
        if "id" in element.attrib:
            element.set("id", f"{prefix}-{element.attrib['id']}")
    return Markup(ElementTree.tostring(svg, encoding="unicode"))


def _legible(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _legible(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_legible, value))
    return _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
