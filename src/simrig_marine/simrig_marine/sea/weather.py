"""Wind, current and waves: as they are asked for, at the start of a run or during it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from simrig_core.arguments import Settings, arguments_of, optional, read_arguments
from simrig_core.errors import InputError, unknown_choice
from simrig_core.transforms import Vector
from simrig_core.values import parse_angle, parse_number
from simrig_core.yaml_reader import Value

GRAVITY = 9.81
"""m/s^2, for the waves' lengths."""
SEA_STATES = (0.0, 0.05, 0.3, 0.875, 1.875, 3.25, 5.0)
"""Metres of significant height: the middle of each of the WMO's ranges."""

_PERIODS = (0.5, 30.0)
_HIGHEST = 20.0
_STEEPEST = 1 / 7
"""Height over length. A steeper wave breaks."""
_STILL = (0.0, 0.0, 0.0)


class Waves(NamedTuple):
    """A sea's significant height and peak period, or a swell's height and period."""

    height: float = 0.0
    period: float = 0.0
    heading: float = 0.0
    """Radians from +x towards +y, of the way that they travel."""


class Weather(NamedTuple):
    """The same all over the world. Velocities are m/s along the world's axes."""

    wind: Vector = _STILL
    gusts: float = 0.0
    """The standard deviation of the wind's speed."""
    current: Vector = _STILL
    waves: Waves = Waves()
    swell: Waves = Waves()

    def changed(self, changes: Mapping[str, Any]) -> "Weather":
        """Return it with some fields replaced by plain numbers, as `plain` gives them."""
        wind, gusts, current, waves, swell = (self._asdict() | dict(changes)).values()
        return Weather(tuple(wind), gusts, tuple(current), Waves(*waves), Waves(*swell))

    def plain(self) -> dict[str, Any]:
        """Return it as values that JSON and a channel can carry."""
        return {name: _plain(value) for name, value in self._asdict().items()}


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _velocity(fastest: float) -> Callable[[Value], Vector]:
    def read(value: Value) -> Vector:
        numbers = [parse_number(word, value.name, value.place) for word in value.numerals()]
        if not 1 <= len(numbers) <= 3 or max(map(abs, numbers)) > fastest:
            raise value.error(
                f"{value.name} must be x, x,y or x,y,z, each within +-{fastest:g} m/s, "
                f"not {','.join(value.numerals())!r:.60}"
            )
        x, y, z = (*numbers, 0.0, 0.0)[:3]
        return (x, y, z)

    return read


def _gusts(value: Value) -> float:
    if (deviation := value.number(at_least=0)) > 20:
        raise value.error(f"gusts must be at most 20 m/s, not {deviation:g}")
    return deviation


def _waves(value: Value) -> Waves:
    name, words = value.name, value.numerals()
    numbers = [parse_number(word, f"each value of {name}", value.place) for word in words[:2]]
    if len(words) > 3 or (len(words) < 2 and numbers != [0]):
        raise value.error(
            f"{name} must be HEIGHT,PERIOD or HEIGHT,PERIOD,HEADING, or 0 for none, "
            f"not {','.join(words)!r:.60}"
        )
    if not numbers[0]:
        return Waves()
    (height, period), (shortest, longest) = numbers, _PERIODS
    if not shortest <= period <= longest:
        problem = f"the period of {name} must be {shortest:g} to {longest:g} s, not {period:g}"
        raise value.error(problem)
    highest = min(_HIGHEST, _STEEPEST * GRAVITY * period**2 / math.tau)
    if not 0 < height <= highest:
        raise value.error(
            f"the height of {name} must be 0 to {highest:.3g} m at a period of {period:g} s, "
            f"not {height:g}" + "; steeper waves break" * (highest < min(height, _HIGHEST))
        )
    heading = parse_angle(words[2], f"the heading of {name}", value.place) if words[2:] else 0.0
    return Waves(height, period, math.remainder(heading, math.tau))


def _sea_state(value: Value) -> Waves:
    if (state := value.number()) not in range(len(SEA_STATES)):
        raise value.error(f"sea_state must be a whole number from 0 to 6, not {state:g}")
    height = SEA_STATES[int(state)]
    return Waves(height, 5 * math.sqrt(height))  # The period of a fully developed sea.


@dataclass(frozen=True)
class WeatherOptions:
    """The arguments. Each is None unless it is given."""

    wind: Vector | None = optional(_velocity(60), "the air's velocity in m/s: x, x,y or x,y,z")
    gusts: float | None = optional(_gusts, "the standard deviation of the wind's speed, in m/s")
    current: Vector | None = optional(_velocity(5), "the water's velocity in m/s: x, x,y or x,y,z")
    waves: Waves | None = optional(
        _waves, "HS,TP[,HEADING]: a sea's significant height, its peak period and where it runs to"
    )
    sea_state: Waves | None = optional(_sea_state, "0 to 6, in place of waves")
    swell: Waves | None = optional(
        _waves, "HEIGHT,PERIOD[,HEADING] of one regular wave, from trough to crest"
    )


NAMES = tuple(each.name for each in arguments_of(WeatherOptions))


def read_changes(given: Settings, refusals: Mapping[str, str]) -> dict[str, Any]:
    """Return the arguments that are given, for `Weather.changed`. Raises InputError.

    `refusals` says, for some of Weather's fields, why this run can have none of that.
    """
    for name in given.keys() - NAMES:
        raise unknown_choice("part of the weather", name, NAMES)
    changes = {}
    for name, value in vars(read_arguments(WeatherOptions, given)).items():
        if value is None:
            continue
        field = "waves" if name == "sea_state" else name
        if field in changes:
            raise InputError("give waves or sea_state, not both", given[name].place)
        if field in refusals and value != getattr(Weather(), field):
            raise given[name].error(f"{name} {refusals[field]}")
        changes[field] = _plain(value)
    return changes
