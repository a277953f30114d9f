"""The one YAML reader: every value knows its line, and the caller says what type it should be.

Scalars stay text until asked for, so that `name: on` is a name and `1e-3` is a number, neither of
which holds in YAML 1.1.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE, read_text
from simrig_core.values import (
    parse_choice,
    parse_number,
    parse_numbers,
    parse_switch,
    split_numbers,
)

MAX_BYTES = 16 * MEBIBYTE
MAX_DEPTH = 64
MAX_ALIASED_VALUES = 100_000

_NULLS = {"", "~", "null", "Null", "NULL"}
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Value(NamedTuple):
    """One scalar, list or mapping of a YAML file. Each accessor raises InputError on a misfit."""

    content: "str | list[Value] | dict[str, Value]"
    place: Place
    name: str
    """The key that the value stands under, for messages."""
    quoted: bool = False

    def error(self, problem: str) -> InputError:
        """Return an error located at this value."""
        return InputError(problem, self.place)

    @property
    def is_null(self) -> bool:
        """Whether the value is empty, `~` or `null`."""
        return isinstance(self.content, str) and not self.quoted and self.content in _NULLS

    def text(self) -> str:
        """Return a scalar as it was typed."""
        if not isinstance(self.content, str) or self.is_null:
            raise self._misfit("a single value")
        return self.content

    def choice(self, valid: Collection[str]) -> str:
        """Return the valid word that a scalar is, in any letter case."""
        return parse_choice(self.text(), valid, self.name, self.place)

    def number(self, *, above: float | None = None, at_least: float | None = None) -> float:
        """Return a finite number within the bounds."""
        number = parse_number(self.text(), self.name, self.place)
        if above is not None and number <= above:
            raise self._misfit(f"above {above:g}")
        if at_least is not None and number < at_least:
            raise self._misfit(f"at least {at_least:g}")
        return number

    def integer(self, *, at_least: int | None = None) -> int:
        """Return a whole number."""
        number = self.number(at_least=at_least)
        if not number.is_integer():
            raise self._misfit("a whole number")
        return int(number)

    def switch(self) -> bool:
        """Return true or false."""
        return parse_switch(self.text(), self.name, self.place)

    def numerals(self) -> list[str]:
        """Return numbers as typed: from a list, or one string with commas or spaces between."""
        if isinstance(self.content, str):
            return split_numbers(self.content)
        return [item.text() for item in self.items()]

    def numbers(self, count: int) -> tuple[float, ...]:
        """Return `count` numbers, written as for `numerals`."""
        return parse_numbers(self.numerals(), count, self.name, self.place)

    def items(self) -> "list[Value]":
        """Return a list's items. An empty value is an empty list."""
        if isinstance(self.content, list):
            return self.content
        if self.is_null:
            return []
        raise self._misfit("a list")

    def mapping(
        self, keys: Collection[str] | None = None, *, required: Collection[str] = ()
    ) -> "dict[str, Value]":
        """Return a mapping, having checked for keys outside `keys` and for missing ones."""
        entries = {} if self.is_null else self.content
        if not isinstance(entries, dict):
            raise self._misfit("a mapping of keys to values")
        faults = Faults()
        for key, value in entries.items():
            if keys is not None and key not in keys:
                faults.add(unknown_choice("key", key, keys, value.place))
        for key in required:
            if key not in entries:
                faults.add(self.error(f"{self.name} needs the key {key!r}"))
        faults.raise_any()
        return entries

    def plain(self) -> Any:
        """Return ordinary Python data, with scalars typed as YAML 1.2 does."""
        if isinstance(self.content, list):
            return [item.plain() for item in self.content]
        if isinstance(self.content, dict):
            return {key: value.plain() for key, value in self.content.items()}
        if self.quoted:
            return self.content
        if self.is_null:
            return None
        if self.content.lower() in ("true", "false"):
            return self.switch()
        if re.fullmatch(r"[-+]?[0-9]{1,30}", self.content):
            return int(self.content)
        try:
            return self.number()
        except InputError:
            return self.content

    def _misfit(self, expected: str) -> InputError:
        if isinstance(self.content, str):
            found = "nothing" if self.is_null else f"{self.content!r:.60}"
        else:
            found = f"a list of {len(self.content)}" if type(self.content) is list else "a mapping"
        return self.error(f"{self.name} must be {expected}, not {found}")


def read_yaml(path: Path, max_bytes: int = MAX_BYTES, *, is_ros: bool = False) -> Value:
    """Read a file of one document. Duplicate keys and alias bombs raise InputError.

    ROS's parameter files may repeat a key: its mappings are merged, and a later value counts.
    """
    return parse_yaml(read_text(path, max_bytes), path, is_ros=is_ros)


def parse_yaml(text: str, path: Path | str, *, is_ros: bool = False) -> Value:
    """Parse YAML text; `path` names its origin in messages."""
    try:
        documents = list(_Builder(text, path, is_ros).documents())
    except yaml.MarkedYAMLError as error:
        place = Place(path, error.problem_mark.line + 1 if error.problem_mark else None)
        raise InputError(f"not valid YAML: {error.problem}{_likely_cause(text)}", place) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}", Place(path)) from None
    # `ros2 topic echo` ends its output with `---`, which starts an empty document.
    filled = [document for document in documents if not document.is_null]
    if len(filled) > 1:
        raise filled[1].error("a second YAML document starts here; the file must hold one")
    return filled[0] if filled else Value("", Place(path, 1), "the file")


def _likely_cause(text: str) -> str:
    """Name a slip that comes of typing or pasting, and that the parser's message hides."""
    slips = {
        r"^ *\t": "YAML is indented with spaces, not tabs",
        r"^[ -]*([\w-]+:)?\xa0": "that is a no-break space; type a plain one",
        r"^```": "delete the ``` lines",
    }
    for pattern, advice in slips.items():
        if slip := re.search(pattern, text, re.MULTILINE):
            line = text.count("\n", 0, slip.start()) + 1
            return f" (line {line}: {advice})"
    return ""


def _merged(earlier: Value | None, later: Value) -> Value:
    if not (earlier and isinstance(earlier.content, dict) and isinstance(later.content, dict)):
        return later
    changes = {key: _merged(earlier.content.get(key), each) for key, each in later.content.items()}
    return earlier._replace(content=earlier.content | changes)


class _Builder:
    """Builds Values from parser events, so that limits apply before anything is expanded."""

    def __init__(self, text: str, path: Path | str, is_ros: bool) -> None:
        self._events = yaml.parse(text, Loader=_LOADER)
        self._path, self._is_ros = path, is_ros
        self._anchors: dict[str, tuple[Value, int, int]] = {}
        self._built = 0
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> Iterator[Value]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self._value(next(self._events), "the file", None, 0)

    def _value(self, event: Any, name: str, key_place: Place | None, depth: int) -> Value:
        place = key_place or Place(self._path, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), name, place, depth)
        self._reach(depth, place)
        built_before = self._built
        self._built += 1
        if isinstance(event, yaml.ScalarEvent):
            value = Value(event.value, place, name, quoted=bool(event.style))
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self._value(e, name, None, depth + 1) for e in self._children()]
            value = Value(items, place, name)
        else:
            value = Value(self._entries(depth + 1), place, name)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._built - built_before, self._deepest - depth)
        return value

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _entries(self, depth: int) -> dict[str, Value]:
        entries: dict[str, Value] = {}
        for event in self._children():
            key = self._value(event, "a key", None, depth)
            word = key.content if isinstance(key.content, str) else key.text()
            if word in entries and not self._is_ros:
                first = entries[word].place.line
                raise key.error(f"duplicate key {word!r:.60}, first given on line {first}")
            value = self._value(next(self._events), word, key.place, depth)
            entries[word] = _merged(entries.get(word), value)
        if merged := entries.pop("<<", None):
            for source in merged.content if isinstance(merged.content, list) else [merged]:
                entries = source.mapping() | entries
        return entries

    def _alias(self, anchor: str, name: str, place: Place, depth: int) -> Value:
        if anchor not in self._anchors:
            raise InputError(f"alias *{anchor} names no finished anchor above it", place)
        value, size, height = self._anchors[anchor]
        self._reach(depth + height, place)
        self._built += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise InputError(f"aliases expand to more than {MAX_ALIASED_VALUES} values", place)
        return Value(value.content, place, name, value.quoted)

    def _reach(self, depth: int, place: Place) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"nested more than {MAX_DEPTH} levels deep", place)
        self._deepest = max(self._deepest, depth)
