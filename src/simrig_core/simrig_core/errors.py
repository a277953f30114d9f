"""The errors that simrig reports to people, as opposed to the bugs that end in a traceback."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

_MOST_CHOICES_SHOWN = 60


class Place(NamedTuple):
    """A file, and a line in it counted from 1."""

    path: str | os.PathLike[str]
    line: int | None = None

    def __str__(self) -> str:
        """Return `path:line`, which editors and terminals can follow."""
        return f"{self.path}:{self.line}" if self.line else str(self.path)


class SimrigError(Exception):
    """Something failed, and the text says what and how to mend it."""

    exit_status = 1


class InputError(SimrigError):
    """A file, argument or message is not valid."""

    exit_status = 2

    def __init__(self, problem: str, place: Place | None = None) -> None:
        """Describe the problem: the value that was found, and what would be valid."""
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem = problem
        self.place = place


class UnusedArgumentError(InputError):
    """A file was given an argument that it does not take, and that may be meant for another."""

    def __init__(self, problem: str, place: Place, name: str, valid: Iterable[str] = ()) -> None:
        """Name the argument, and those that the file does take."""
        super().__init__(problem, place)
        self.name, self.valid = name, tuple(valid)


def unknown_choice(
    kind: str, value: object, valid: Iterable[str], place: Place | None = None
) -> InputError:
    """Return the error for a name that is not among the valid ones, with the nearest of them."""
    import difflib  # Every command loads this module, and few meet an unknown name.

    choices = sorted(valid)
    nearest = difflib.get_close_matches(str(value)[:100], choices, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    listed = ", ".join(choices[:_MOST_CHOICES_SHOWN]) or "none"
    if len(choices) > _MOST_CHOICES_SHOWN:
        listed += f" and {len(choices) - _MOST_CHOICES_SHOWN} more"
    return InputError(f"unknown {kind} {value!r:.100}{hint}; valid: {listed}", place)


class _SeveralFaultsError(InputError):
    def __init__(self, errors: list[InputError]) -> None:
        super().__init__("\n".join(dict.fromkeys(map(str, errors))))
        self.errors = list(errors)


class Faults:
    """Gathers input errors, so that a person sees all of a file's faults at once."""

    def __init__(self) -> None:
        """Start with none."""
        self.errors: list[InputError] = []

    def add(self, error: InputError) -> None:
        """Record one fault."""
        self.errors.append(error)

    @contextmanager
    def gather(self, place: Place | None = None) -> Iterator[None]:
        """Record an InputError that the block raises, and go on after the block.

        `place` is a line to blame for a fault that names no line of its own.
        """
        try:
            yield
        except InputError as raised:
            for error in raised.errors if isinstance(raised, _SeveralFaultsError) else [raised]:
                is_vague = place and place.line and not (error.place and error.place.line)
                self.add(InputError(str(error), place) if is_vague else error)

    def raise_any(self) -> None:
        """Raise one InputError that lists every fault, a line each, if there is any."""
        if len(self.errors) == 1:
            raise self.errors[0]
        if self.errors:
            raise _SeveralFaultsError(self.errors)
