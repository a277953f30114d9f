"""The one place that runs xacro. It is given part files and the model template, never a config."""

from pathlib import Path

import xacro
from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_text
from simrig_core.xml_reader import Element, parse_xml

MAX_BYTES = MEBIBYTE


def expand(path: Path, *, call: str | None = None, **arguments: str) -> Element:
    """Return a xacro file's expanded root, after a call of the macro `call` at its end."""
    # simrig's reader goes first: it refuses entities, and its errors have lines.
    source = parse_xml(read_text(path, MAX_BYTES), path)
    document = xacro.parse(etree.tostring(source, encoding="unicode"))
    if call:
        document.documentElement.appendChild(document.createElement(f"xacro:{call}"))
    xacro.init_stacks(str(path))
    try:
        xacro.process_doc(document, mappings=arguments)
    except Exception as error:  # A macro's expressions can raise anything.
        raise InputError(f"xacro: {' '.join(str(error).split()):.300}", Place(path)) from None
    return parse_xml(document.documentElement.toxml(), path)
