"""What Gazebo's own parser will say of a converted model or world, at the user's file and line."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from simrig_core.xml_reader import Element, parse_xml, place_of, xml_text
from simrig_description.elements import error_at, text_in, unmarked_copy
from simrig_description.model.portions import portions
from simrig_description.reading.documents import SDF_VERSION
from simrig_description.report import Report

_UNKNOWN = re.compile(r":L(\d+)\]: XML Element\[[^\]]*\], child of element\[([^\]]*)\]")
_REASON = re.compile(r"Error Code \d+: Msg: (.*)")


def check_with_gazebo(source: Element, report: Report) -> None:
    """Raise InputError if Gazebo would refuse the element, and report what it would ignore."""
    try:
        import sdformat14
    except ImportError:
        return  # Files can be converted on a machine that has no Gazebo.
    for portion in portions(source):
        _check(sdformat14, portion, report)


def _check(sdformat14: Any, source: Element, report: Report) -> None:
    root = etree.Element("sdf", version=SDF_VERSION)
    root.append(unmarked_copy(source))
    text = xml_text(root)
    pairs = zip(parse_xml(text, "converted")[0].iter(), source.iter(), strict=True)
    on_line = {place_of(written).line: original for written, original in pairs}

    config = sdformat14.ParserConfig()
    # As Gazebo does, which works out automatic inertias later.
    skip = sdformat14.ConfigureResolveAutoInertials.SKIP_CALCULATION_IN_LOAD
    config.set_calculate_inertial_configuration(skip)
    errors: list[Any] = []
    with _captured_stderr() as log:
        try:
            sdformat14.Root().load_sdf_string(text, config)
        except sdformat14.SDFErrorsException as refusal:
            errors = refusal.errors
        log.seek(0)
        said = log.read()
    if errors:
        element = on_line.get(errors[0].line_number(), source)
        reason = match[1] if (match := _REASON.search(said)) else errors[0].message()
        value = f" {text_in(element, '.')!r:.60} as" if text_in(element, ".") else " this"
        raise error_at(element, f"Gazebo refuses{value} <{element.tag}>: {reason:.300}")
    for line, parent in _UNKNOWN.findall(said):
        element = on_line.get(int(line), source)
        report.warn(element, f"Harmonic knows no <{element.tag}> in <{parent}>, and ignores it")


@contextmanager
def _captured_stderr() -> Iterator[IO[str]]:
    """The library prints its reasons and its warnings itself, and does not return them."""
    sys.stderr.flush()
    saved = os.dup(2)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        os.dup2(log.fileno(), 2)
        try:
            yield log
        finally:
            os.dup2(saved, 2)
            os.close(saved)
