"""Boats under way in waves, against the same boats on flat water."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.run import Run

ROUNDS = 3


def measure(scenario: Path, **weather: object) -> float:
    """Return the unthrottled real-time factor."""
    with Run(str(scenario), real_time_factor=0, **weather) as run:
        return real_time_factor(run)


def main() -> int:
    """Run one boat and then ten, each with its autopilot at work."""
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, 10):
            boats = (
                f"- {{name: boat_{n}, kind: boat, pose: [50, {5 * n}], goal: [350, {5 * n}]}}\n"
                for n in range(count)
            )
            (scenario := Path(scratch, "boats.yaml")).write_text("robots:\n" + "".join(boats))
            waves, flat = taking_turns(
                ROUNDS, partial(measure, scenario, sea_state=3), partial(measure, scenario)
            )
            what = f"{count} in waves, against flat water"
            results.append(compare(what, waves, flat, "x real time", at_least=0.6))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
