"""The one CSV reader: named columns of numbers, from files as people and spreadsheets save them."""

import csv
import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simrig_core.errors import InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE, read_text
from simrig_core.values import parse_number

MAX_BYTES = 16 * MEBIBYTE
MAX_LINE_LENGTH = 10_000
MAX_TITLE_ROWS = 100

_DELIMITERS = "\t;,| "
"""In the order of trial: a comma may be a decimal one, and a space may only be padding."""

_MEANT_AS_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?([.,]?\d[\d.,]*(e[-+]?\d+)?|nan|inf\w*)", re.I)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SI_UNIT = re.compile(r"_(in_)?(m|meters?|metres?|rad|radians?)$")

_Row = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass(frozen=True)
class Table:
    """The wanted columns that a file has."""

    columns: dict[str, list[float]]
    lines: list[int]
    """The line of each row, for messages."""
    ignored: list[str]
    """The names of the file's other columns."""


def read_csv(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """Read columns of finite numbers. Whatever could be read in two ways raises InputError.

    A header's `X (m)` is the column `x`, and `Yaw [°]` is `yaw_deg`. A file with no header holds
    the required columns in order, and may hold the first optional one after them.
    """
    lines = _filled_lines(path)
    names = {name: name for name in (*required, *optional)} | dict(aliases or {})
    start, delimiter, has_header = _find_start(path, lines, names, required)
    rows = list(_rows(path, lines[start:], delimiter, has_header))
    if has_header:
        header_line, header = rows.pop(0)
        indexes = _column_indexes(header, names, required, Place(path, header_line))
    else:
        header = [*required, *optional[:1]][: max(len(rows[0][1]), len(required))]
        indexes = {name: index for index, name in enumerate(header)}

    for line, cells in rows:
        if missing := [name for name, index in indexes.items() if index >= len(cells)]:
            problem = f"this row has no value for {' or '.join(missing)}"
            raise InputError(problem, Place(path, line))
        if len(cells) > len(header):
            hint = "; with decimal commas, separate the columns by semicolons"
            raise InputError(
                f"{len(cells)} values, where the columns are {', '.join(header):.200}"
                + (hint if delimiter == "," else ""),
                Place(path, line),
            )
    _check_decimal_marks(path, rows, list(indexes.values()), delimiter)
    columns = {
        name: [_number(cells[index], name, Place(path, line)) for line, cells in rows]
        for name, index in indexes.items()
    }
    ignored = [cell for index, cell in enumerate(header) if cell and index not in indexes.values()]
    return Table(columns, [line for line, _ in rows], ignored)


def _filled_lines(path: Path) -> list[tuple[int, str]]:
    lines = []
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"a line of over {MAX_LINE_LENGTH} characters", Place(path, number))
        if line.strip(f'{_DELIMITERS}"\x1a\N{NO-BREAK SPACE}'):
            lines.append((number, line))
    return lines


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _column_name(cell: str) -> str:
    words = re.findall(r"[^\W_]+", cell.lower().replace("\N{DEGREE SIGN}", " deg"))
    return _SI_UNIT.sub("", re.sub(r"_(in_)?degrees?$", "_deg", "_".join(words)))


def _find_start(
    path: Path, lines: list[tuple[int, str]], names: Mapping[str, str], required: Sequence[str]
) -> tuple[int, str, bool]:
    """Return the index of the table's first line, its delimiter, and whether it is a header."""
    titles: list[tuple[int, str]] = []
    for index, (number, line) in enumerate(lines[: MAX_TITLE_ROWS + 1]):
        for delimiter in _DELIMITERS:
            cells = _cells(line.lstrip("# "), delimiter)
            found = [names.get(_column_name(cell)) for cell in cells]
            # A title such as "Route in x and y" is not a header with spaces between its columns.
            if set(found) >= set(required) and (delimiter != " " or None not in found):
                return index, delimiter, True
        if _is_comment(line):
            continue
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            if len(cells) > 1 and all(map(_MEANT_AS_NUMBER.fullmatch, cells)):
                if all(_is_title(title, delimiter, names) for _, title in titles):
                    return index, delimiter, False
                raise _no_header(path, titles[-1], required)
        titles.append((number, line))
    if not titles:
        raise InputError(f"it is empty; expected the columns {', '.join(required)}", Place(path))
    raise _no_header(path, titles[0], required)


def _is_comment(line: str) -> bool:
    return bool(re.match(r"\s*#(?![A-Z/0]+[!?]|N/A)", line))  # Not a spreadsheet's #REF! or #N/A.


def _is_title(line: str, delimiter: str, names: Mapping[str, str]) -> bool:
    """Whether a line above a table with no header is neither a faulty row nor a faulty header."""
    cells = _cells(line, delimiter)
    is_one_text = len(cells) == 1 or (delimiter == " " and _column_name(cells[0]) not in names)
    return is_one_text and cells[0][:1].isalpha() and not _MEANT_AS_NUMBER.match(cells[0])


def _no_header(path: Path, line: tuple[int, str], required: Sequence[str]) -> InputError:
    return InputError(
        f"expected a header with the columns {', '.join(required)} (in metres and radians) "
        f"or a row of numbers, not {line[1]!r:.80}",
        Place(path, line[0]),
    )


def _rows(
    path: Path, lines: list[tuple[int, str]], delimiter: str, has_header: bool
) -> Iterator[_Row]:
    for index, (number, line) in enumerate(lines):
        if has_header and index == 0:
            yield number, _cells(line.removeprefix("# "), delimiter)
        elif line.count('"') % 2 and re.search(rf'(^|[{delimiter}])"[^"]*$', line):
            raise InputError("a quoted value does not end on its line", Place(path, number))
        elif not _is_comment(line):
            yield number, _cells(line, delimiter)


def _column_indexes(
    header: list[str], names: Mapping[str, str], required: Sequence[str], place: Place
) -> dict[str, int]:
    indexes: dict[str, int] = {}
    given = [_column_name(cell) for cell in header]
    absent = [name for name in names if names[name] not in required and name not in given]
    for index, name in enumerate(given):
        if name in names:
            if (first := indexes.setdefault(names[name], index)) != index:
                both = f"{header[first]!r:.60} and {header[index]!r:.60}"
                raise InputError(f"duplicate column: {both} are both {names[name]}", place)
        elif set(map(names.get, given)) <= {*required, None} and (
            name.split("_")[0] in absent or difflib.get_close_matches(name, absent, cutoff=0.8)
        ):
            # Ignoring a misspelt optional column would change the answer without a word.
            raise unknown_choice("column", header[index], set(names.values()), place)
    return indexes


def _check_decimal_marks(path: Path, rows: list[_Row], indexes: list[int], delimiter: str) -> None:
    cells = [(line, cells[index]) for line, cells in rows for index in indexes]
    commas = [(line, cell) for line, cell in cells if "," in cell]
    if not commas:
        return
    line, cell = commas[0]
    if point := next(((line, cell) for line, cell in cells if "." in cell), None):
        raise InputError(
            f"ambiguous numbers: {cell!r:.60} has a comma, and {point[1]!r:.60} on line {point[0]} "
            "a point; use one decimal mark, and no thousands separator",
            Place(path, line),
        )
    if delimiter != ";" and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        raise InputError(
            f"ambiguous number: the comma in {cell!r} may mark decimals or thousands; "
            "use a decimal point, or semicolons between the columns",
            Place(path, line),
        )


def _number(cell: str, name: str, place: Place) -> float:
    return parse_number(cell.replace(",", ".") if cell.count(",") == 1 else cell, name, place)
