"""The results file: the parameters' columns, then `trial_status`, then all others."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simrig.sweep.cells import from_cell, identity, is_formatted_number, to_cell
from simrig.sweep.grid import Values
from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_text, write_file

STATUS = "trial_status"
OK = "ok"
MAX_BYTES = 1024 * MEBIBYTE

Row = dict[str, str]
"""Cells by their column's heading. They stay as they were read, whoever wrote them."""

_Key = tuple[tuple[str, Any], ...]


class Results:
    """A sweep's rows. Nothing that the file holds is dropped, and no other file is taken."""

    def __init__(self, path: Path, parameters: Sequence[str]) -> None:
        """Read the file if there is one. Raises InputError if it is not of these parameters."""
        if STATUS in parameters:
            raise InputError(f"{STATUS} is the sweep's own column; rename the parameter")
        self._path = path
        self._parameters = list(map(to_cell, parameters))
        self._header = [*self._parameters, STATUS]
        self._rows: dict[_Key, Row] = {}
        self._seen: tuple[int, int] | None = None
        self._read_if_changed()

    def row(self, values: Values) -> Row:
        """Return a trial's row, which is empty if the file lacks it."""
        return self._rows.get(self._key(_cells(values)), {})

    def status(self, values: Values) -> str:
        """Return `ok`, or why the trial failed, or nothing if it is still to do."""
        status = self.row(values).get(STATUS, "").strip()
        return OK if status.lower() == OK else status

    def add(self, values: Values, results: Mapping[str, Any], failure: str = "") -> None:
        """Record a trial, and save the file."""
        self._read_if_changed()
        given, cells = _cells(values), _cells(results)
        for name in sorted(cells.keys() & {STATUS, *given}):
            if name == STATUS or cells[name] != given[name]:
                failure, cells = f"the result {name!r} has the name of another column", {}
                break
        status = {STATUS: to_cell(failure or OK)}
        self._rows[self._key(given)] = self.row(values) | given | status | cells
        self._save()

    def _key(self, row: Row) -> _Key:
        return tuple(identity(from_cell(row[name])) for name in self._parameters)

    def _save(self) -> None:
        # Sorted, so that neither rows nor columns depend on which trial ended first.
        rows = [self._rows[key] for key in sorted(self._rows)]
        header = dict.fromkeys([*self._header, *(name for row in rows for name in row)])
        text = io.StringIO()
        writer = csv.DictWriter(text, list(header), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        write_file(self._path.resolve(), text.getvalue())
        self._seen = self._version()

    def _version(self) -> tuple[int, int] | None:
        status = self._path.stat() if self._path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status else None

    def _read_if_changed(self) -> None:
        """Take in the file's rows. Somebody may save a note in it while the sweep runs."""
        if (version := self._version()) in (None, self._seen):
            return
        self._seen = version
        lines = _read_lines(self._path)
        if header := next(lines, None):
            self._take_header(*header)
        first_lines: dict[_Key, int] = {}
        for line, cells in lines:
            place = Place(self._path, line)
            if any(cell.strip() for cell in cells[len(self._header) :]):
                raise InputError(f"{len(cells)} cells, but {len(self._header)} headings", place)
            row = dict(zip(self._header, cells + [""] * len(self._header), strict=False))
            for name in self._parameters:
                if is_formatted_number(row[name]):
                    problem = f"{name} must be a plain number, or text after an apostrophe"
                    raise InputError(f"{problem}, not {row[name]!r:.60}", place)
            if (first := first_lines.setdefault(self._key(row), line)) != line:
                raise InputError(f"the same parameters as on line {first}; delete one", place)
            self._rows[self._key(row)] = row

    def _take_header(self, line: int, cells: list[str]) -> None:
        header = [cell.strip() for cell in cells]
        while not header[-1]:
            header.pop()
        place, count = Place(self._path, line), len(self._parameters)
        if set(header[:count]) != set(self._parameters) or header[count : count + 1] != [STATUS]:
            raise InputError(
                f"not this sweep's results, which begin {','.join([*self._parameters, STATUS])!r}, "
                f"but {','.join(header)!r:.80}. Give another --out, or save it with those columns "
                "first, commas between them and decimal points",
                place,
            )
        if twice := [name for name in header if header.count(name) > 1]:
            raise InputError(f"two columns have the heading {twice[0]!r:.60}", place)
        self._parameters, self._header = header[:count], header
        self._rows = {self._key(row): row for row in self._rows.values()}


def _cells(values: Mapping[str, Any]) -> Row:
    # A carriage return would be read back as a line feed.
    return {
        to_cell(name.strip()): to_cell(value).replace("\r\n", "\n").replace("\r", "\n")
        for name, value in values.items()
    }


def _read_lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that is not blank."""
    csv.field_size_limit(MAX_BYTES)
    text = io.StringIO(read_text(path, MAX_BYTES))
    reader = csv.reader(text, strict=True, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error as error:
        raise InputError(f"not CSV with commas: {error}", Place(path, reader.line_num)) from None
