"""The parameters of a sweep, from words such as `wind=0:20:1` and `seed=1,2,3`."""

import itertools
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from simrig.sweep.cells import identity, plain_value
from simrig_core.errors import InputError
from simrig_core.values import parse_number

MAX_TRIALS = 100_000

Values = dict[str, Any]
"""One trial's value of each parameter."""

_ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|\[[^][]*\]|[^\s,"'[][^,]*)\s*(,|\Z)""")
_MEANT_AS_RANGE = re.compile(r"([-+.]*[0-9][-+.0-9eE]*)?\s*:")


def parse_grid(words: Sequence[str]) -> dict[str, list[Any]]:
    """Return each parameter's values, in the order given and with no value twice."""
    grid: dict[str, list[Any]] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not (equals and name.isidentifier() and text.isprintable()):
            raise InputError(f"expected NAME=VALUES, as wind=0:20:1 or seed=1,2, not {word!r:.60}")
        if name in grid:
            raise InputError(f"{name} is given twice; list its values as in {name}=1,2")
        grid[name] = list({identity(value): value for value in _values(name, text)}.values())
    if (count := math.prod(map(len, grid.values()))) > MAX_TRIALS:
        raise InputError(f"that makes {count} trials, and the limit is {MAX_TRIALS}")
    return grid


def combinations(grid: dict[str, list[Any]]) -> list[Values]:
    """Return the values of every trial. The last parameter changes fastest."""
    return [dict(zip(grid, each, strict=True)) for each in itertools.product(*grid.values())]


def _values(name: str, text: str) -> list[Any]:
    values: list[Any] = []
    position = 0
    while match := _ITEM.match(text, position):
        item, position = match[1].strip(), match.end()
        if item[0] in "\"'":
            values.append(item[1:-1])
        elif item[0] == "[":
            values.append(_values(name, item[1:-1]) if item[1:-1].strip() else [])
        elif _MEANT_AS_RANGE.match(item):
            values += _range(name, item)
        else:
            values.append(plain_value(item))
            if isinstance(values[-1], float):
                parse_number(item, name)  # Refuses what overflows.
        if not match[2]:
            return values
    raise InputError(
        f"{name}: expected a number, a word, a range, a [list] or a quoted text "
        + (f"at {text[position:]!r:.60}" if text[position:] else f"after {text or '='!r:.60}")
    )


def _range(name: str, text: str) -> list[int] | list[float]:
    words = [word.strip() for word in text.split(":")]
    if len(words) > 3:
        raise InputError(f"{name}: a range is START:STOP or START:STOP:STEP, not {text!r:.60}")
    # Exact fractions of the decimals, so that the fourth of 0:1:0.1 is 0.3.
    what = f"each part of the range {name}={text:.60}"
    start, stop, step = (Fraction(str(parse_number(word, what))) for word in [*words, "1"][:3])
    count = math.ceil((stop - start) / step) if step else 0
    if count < 1:
        raise InputError(f"{name}={text:.60} has no values: STEP must lead from START to STOP")
    if count > MAX_TRIALS:
        raise InputError(f"{name}={text:.60} has more values than the limit of {MAX_TRIALS}")
    if all(isinstance(plain_value(word), int) for word in words):
        return list(range(*map(int, words)))
    return [float(start + index * step) for index in range(count)]
