"""Values as the cells of a table that a spreadsheet may open, and back."""

import json
import re
from contextlib import suppress
from typing import Any

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SWITCHES = {"true": True, "false": False}
_STAYS_TEXT = re.compile(r"(?!(true|false|nan|inf)\s*\Z)([^\W\d]|/)", re.IGNORECASE)
"""What starts otherwise may be taken for a formula, a number or a date."""


def to_cell(value: Any) -> str:
    """Return a JSON value's cell. An apostrophe goes before text that might not stay text."""
    if value is None:
        return ""
    if isinstance(value, str):
        # A file with a NUL, or with half a character, would not open again.
        text = value.replace("\0", r"\0").encode(errors="backslashreplace").decode()
        return text if not text or _STAYS_TEXT.match(text) else f"'{text}"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def plain_value(text: str) -> bool | int | float | str:
    """Return the switch or the number that a text spells, or else the text."""
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return _SWITCHES.get(text.lower(), text)


def from_cell(cell: str) -> Any:
    """Return a cell's value, also if a spreadsheet has saved it in its own way."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if cell.startswith("["):
        with suppress(ValueError):
            return json.loads(cell)
    return cell[1:] if cell.startswith("'") else plain_value(cell)


def is_formatted_number(cell: str) -> bool:
    """Whether a cell is such as `1,000`, `0,5` or `(2)`, which is not written by `to_cell`."""
    return bool(re.fullmatch(r"[-+\d\s.,()%]+", cell.strip())) and type(from_cell(cell)) is str


def identity(value: Any) -> tuple[str, Any]:
    """Return what a value is compared and sorted by: 1 is 1.0, but neither true nor the text."""
    if isinstance(value, list):
        return "list", tuple(map(identity, value))
    if type(value) in (int, float):
        return "number", value
    return type(value).__name__, str(value).strip()
