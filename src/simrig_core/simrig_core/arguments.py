"""The `name:=value` arguments, which are also the keys of a scenario file.

Each is a field of a frozen dataclass, which says how its text is read. So a value is typed once,
and all faults are found before any value is used.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import field, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.values import parse_angle
from simrig_core.yaml_reader import Value

T = TypeVar("T")

COMMAND_LINE = Place("arguments")

Settings = Mapping[str, Value]
"""The values that were given, by their arguments' names."""


class Argument(NamedTuple):
    """One argument, the same under `simrig up` and `ros2 launch`."""

    name: str
    default: str
    read: Callable[[Value], Any]
    description: str
    aliases: tuple[str, ...] = ()
    is_shared: bool = False
    """Whether a robot that has no value of its own takes the run's."""


def argument(default: str, read: Callable[[Value], T], description: str, **more: Any) -> T:
    """Declare a dataclass's field as an argument. `more` are further fields of Argument."""
    return cast(T, field(metadata={"argument": Argument("", default, read, description, **more)}))


def optional(read: Callable[[Value], T], description: str, **more: Any) -> T | None:
    """Declare an argument that is None unless it is given."""
    return argument("", read, description, **more)


def arguments_of(*classes: Any) -> tuple[Argument, ...]:
    """Return the arguments that dataclasses declare."""
    found = (each for declaring in classes for each in fields(declaring))
    return tuple({f.name: f.metadata["argument"]._replace(name=f.name) for f in found}.values())


def read_arguments(declaring: type[T], given: Settings) -> T:
    """Return a dataclass of arguments, filled in. Raises one InputError with every fault."""
    values, faults = {}, Faults()
    for each in arguments_of(declaring):
        value = given.get(each.name)
        if value is None or value.is_null:
            value = Value(each.default, COMMAND_LINE, each.name)
        with faults.gather():
            values[each.name] = None if value.is_null else each.read(value)
    faults.raise_any()
    return declaring(**values)


def split_command_line(argv: list[str], most_targets: int) -> tuple[list[str], dict[str, str]]:
    """Return a command line's plain words, and its `name:=value` pairs."""
    targets = [word for word in argv if ":=" not in word]
    given: dict[str, str] = {}
    for name, _, value in (word.partition(":=") for word in argv if ":=" in word):
        if name in given:
            raise InputError(f"the argument {name} is given twice")
        given[name] = value
    if stray := [word for word in targets if word.startswith("-")] or targets[most_targets:]:
        raise InputError(f"cannot use {stray[0]!r}: arguments are written name:=value")
    return targets, given


def read_command_line(given: Mapping[str, str], *declaring: Any) -> list[Any]:
    """Return each of these dataclasses, filled in from a command's pairs."""
    values, faults = {n: Value(text, COMMAND_LINE, n) for n, text in given.items()}, Faults()
    named, results = by_main_name(values, arguments_of(*declaring), "argument", faults), []
    for each in declaring:
        with faults.gather():
            results.append(read_arguments(each, named))
    faults.raise_any()
    return results


def describe_arguments(*declaring: Any) -> list[str]:
    """Return a line of help for each argument."""
    examples = {f"{each.name}:={each.default}": each for each in arguments_of(*declaring)}
    return [f"  {example:<28} {each.description}" for example, each in examples.items()]


def by_main_name(
    given: Settings, arguments: tuple[Argument, ...], what: str, faults: Faults
) -> dict[str, Value]:
    """Return the values, with no alias for a name. `what` is the word for one in a message."""
    main_names = {name: each.name for each in arguments for name in (each.name, *each.aliases)}
    result: dict[str, Value] = {}
    for name, value in given.items():
        if name not in main_names:
            faults.add(unknown_choice(what, name, main_names, value.place))
        elif other := result.get(main_names[name]):
            faults.add(value.error(f"{name} and {other.name} are the same {what}; give one"))
        else:
            result[main_names[name]] = value
    return result


def as_given(value: Value) -> Value:
    """Leave a single value unread, for a reader that needs more than the value."""
    value.text()
    return value


def user_path(value: Value) -> Path:
    """Return the absolute path that an argument names.

    A relative path starts at the scenario file that gave it, or else at the working directory.
    """
    origin = Path(value.place.path).parent if value.place.line else Path.cwd()
    return Path(os.path.abspath(origin / os.path.expanduser(value.text())))


def positive(value: Value) -> float:
    """Read a number above zero."""
    return value.number(above=0)


def not_negative(value: Value) -> float:
    """Read a number of zero or more."""
    return value.number(at_least=0)


def angle(value: Value) -> float:
    """Read radians, from `0.5` or `30deg`."""
    return parse_angle(value.text(), value.name, value.place)


def one_of(*valid: str) -> Callable[[Value], str]:
    """Return a reader of one of these words."""
    return lambda value: value.choice(valid)


def words(value: Value) -> tuple[str, ...]:
    """Read a list, or one text with commas between its items."""
    if isinstance(value.content, list):
        return tuple(item.text() for item in value.content)
    return tuple(
        filter(None, (word.strip(" '\"") for word in value.text().strip("[] ").split(",")))
    )
