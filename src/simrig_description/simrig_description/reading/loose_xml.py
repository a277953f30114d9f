"""XML as Gazebo's and ROS's own parsers take it, which is looser than the standard."""

import re
from pathlib import Path

from simrig_core.errors import InputError
from simrig_core.files import read_text
from simrig_core.xml_reader import MAX_BYTES, Element, parse_xml

_INERT = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL)
_START_TAG = re.compile(r"""(<[A-Za-z_][\w:.-]*+)((?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)>""")
_VALUE = re.compile(r"""=\s*+(?:("[^"]*+"|'[^']*+')|([^\s/"']++))""")
_PREFIX = re.compile(r"[<\s]([A-Za-z_]\w*+):[A-Za-z_]")
_KNOWN_NAMESPACES = {"xacro": "http://www.ros.org/wiki/xacro", "gz": "http://gazebosim.org/schema"}


def read_loose_xml(path: Path) -> Element:
    """Also takes `--` in a comment, a value with no quotes, and a prefix with no `xmlns`."""
    text = read_text(path, MAX_BYTES)
    try:
        return parse_xml(text, path)
    except InputError:
        # Every line stays where it is, so a fault that remains is reported at its place.
        text = _START_TAG.sub(_with_quotes, _INERT.sub(_without_comment, text))
        return parse_xml(_with_namespaces(text), path)


def _without_comment(match: re.Match[str]) -> str:
    is_comment = match[0].startswith("<!--") and match[0].endswith("-->")
    return "\n" * match[0].count("\n") if is_comment else match[0]


def _with_quotes(tag: re.Match[str]) -> str:
    return tag[1] + _VALUE.sub(lambda each: each[0] if each[1] else f'="{each[2]}"', tag[2]) + ">"


def _with_namespaces(text: str) -> str:
    """Declare on the root element each prefix that a tag or an attribute has."""
    if not (root := _START_TAG.search(text)):
        return text
    names = (tag[1] + _VALUE.sub("", tag[2]) for tag in _START_TAG.finditer(text))
    used = {prefix for name in names for prefix in _PREFIX.findall(name)}
    declarations = "".join(
        f' xmlns:{prefix}="{_KNOWN_NAMESPACES.get(prefix, f"urn:{prefix}")}"'
        for prefix in sorted(used - {"xml", "xmlns", *re.findall(r"\sxmlns:(\w+)", root[2])})
    )
    return text[: root.end(1)] + declarations + text[root.end(1) :]
