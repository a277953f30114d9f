"""What keeping Gazebo's loop on one core gains: each run against itself with `pin_core:=false`."""

import sys
import time
from functools import partial
from typing import Any

import simrig
from simrig_tests.benchmark import compare, taking_turns

ROUNDS, SECONDS = 3, 3.0
DANCING = {"camera": False, "dance": "roboy"}
CASES: dict[str, tuple[str, int, dict[str, Any]]] = {
    "the walker": ("walker", 1000, {}),
    "a dancing Roboy": ("roboy", 1000, DANCING),
    "on motors": ("roboy", 1000, DANCING | {"motors": True}),
    "one step a call": ("roboy", 1, DANCING),
    "harbour_day": ("harbour_day", 1000, {"camera": False}),
}


def rate(target: str, stride: int, arguments: dict[str, Any], *, pin_core: bool) -> float:
    """Return a script's steps a second, from its first step on."""
    with simrig.start(target, pin_core=pin_core, **arguments) as sim:
        steps, began = 0, time.perf_counter()
        while (seconds := time.perf_counter() - began) < SECONDS:
            sim.step(stride)
            steps += stride
        return steps / seconds


def main() -> int:
    """Let each case's two sides take turns."""
    results = []
    for what, case in CASES.items():
        sides = (partial(rate, *case, pin_core=pin_core) for pin_core in (True, False))
        pinned, free = taking_turns(ROUNDS, *sides)
        results.append(compare(f"{what}, against unpinned", pinned, free, "steps/s", at_least=1))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
