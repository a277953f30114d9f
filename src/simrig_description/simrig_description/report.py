"""What loading a robot changed or left out, so that nothing is dropped in silence."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from simrig_core.errors import Place
from simrig_core.xml_reader import Element
from simrig_description.elements import place


class Remark(NamedTuple):
    """One line of a report. A warning says that the robot differs from what its file asks for."""

    is_warning: bool
    place: Place
    text: str

    def __str__(self) -> str:
        return f"{'warning' if self.is_warning else 'note'}: {self.place}: {self.text}"


class Report:
    """Remarks in the order of their making, each once."""

    def __init__(self) -> None:
        self._remarks: dict[Remark, bool] = {}
        """Each, and whether it holds in a run too."""

    def add(self, is_warning: bool, where: Place, text: str) -> None:
        """Make a remark."""
        self._remarks[Remark(is_warning, where, text)] = True

    @contextmanager
    def not_for_runs(self) -> Iterator[None]:
        """Keep what is said meanwhile out of `for_run`: it is true of the converted files alone."""
        earlier = len(self._remarks)
        yield
        self._remarks |= dict.fromkeys(list(self._remarks)[earlier:], False)

    def for_run(self) -> str:
        """Return the text, as it holds where simrig runs the robot."""
        return "".join(f"{remark}\n" for remark, holds in self._remarks.items() if holds)

    def warn(self, element: Element, text: str) -> None:
        """Say that something is missing, replaced or left out."""
        self.add(True, place(element), text)

    def note(self, element: Element, text: str) -> None:
        """Say that something was converted, or kept, and works as before."""
        self.add(False, place(element), text)

    def converted(self, plugin: Element, outcome: str, unused: Sequence[str] = ()) -> None:
        """Say what has become of a Classic plugin, and which of its settings have no effect."""
        rest = f"; not used: {', '.join(unused)}" if unused else ""
        self.note(plugin, f"Classic plugin {plugin.get('filename')} {outcome}{rest}")

    def show(self) -> None:
        """Print the report where warnings go."""
        print(self, end="", file=sys.stderr, flush=True)

    def __str__(self) -> str:
        return "".join(f"{remark}\n" for remark in self._remarks)
