"""The one XML reader, and helpers that build XML so that text stays text."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_text

MAX_BYTES = 16 * MEBIBYTE

Element: TypeAlias = etree._Element

_DECLARATION = re.compile(r"\A(\s*(?:<!--(?:(?!-->).)*-->\s*)*)<\?xml\s[^>\n]*\?>", re.DOTALL)
_ENTITY_OR_INERT_TEXT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|(<!ENTITY)", re.DOTALL
)


def read_xml(path: Path) -> Element:
    """Return a file's root element, without comments. Entity definitions raise InputError."""
    return parse_xml(read_text(path, MAX_BYTES), path)


def parse_xml(text: str, path: Path | str) -> Element:
    """Parse XML text; `path` names its origin in messages and in `place_of`."""
    for match in _ENTITY_OR_INERT_TEXT.finditer(text):
        if match[1]:
            place = Place(path, text.count("\n", 0, match.start()) + 1)
            raise InputError("XML entities are not allowed; write the text out", place)
    # The text is decoded already, and Gazebo accepts blank lines or comments before this.
    text = _DECLARATION.sub(r"\1", text)
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=True,
    )
    try:
        return etree.fromstring(text.encode(errors="replace"), parser, base_url=str(path))
    except etree.XMLSyntaxError as error:
        raise InputError(f"not valid XML: {error.msg}", Place(path, error.lineno)) from None


def place_of(element: Element) -> Place:
    """Return the file and line that an element was read from."""
    return Place(element.base or "generated XML", element.sourceline)  # type: ignore[arg-type]


def xml_value(value: object) -> str:
    """Return a value as SDF and URDF spell it: `true`, `0.25`, or numbers with spaces between."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value + 0.0:.12g}"  # Adding zero turns -0.0 into 0.0.
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(xml_value, value))
    return str(value)


def add_element(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Append a child to `parent` and return it."""
    child = etree.SubElement(parent, tag, {k: xml_value(v) for k, v in attributes.items()})
    if text is not None:
        child.text = xml_value(text)
    return child


def xml_text(root: Element) -> str:
    """Return an indented document."""
    etree.indent(root)
    return f'<?xml version="1.0"?>\n{etree.tostring(root, encoding="unicode")}\n'
