"""What a script pays for a call at every step, and for a reset beside a new start."""

import math
import statistics
import sys
import time
from functools import partial

import simrig
from simrig_tests.benchmark import compare, taking_turns

STEPS = 2000
ROUNDS = 7
STARTS = 3


def rate(sim: simrig.Simulation, stride: int) -> float:
    """Return steps a second, with a new command before each call and every joint read after it."""
    robot, began = sim.robot(), time.perf_counter()
    for call in range(STEPS // stride):
        angle = 0.5 + 0.4 * math.sin(call / 50)
        robot.command({"elbow_left": angle})
        sim.step(stride)
        if abs(robot.joints["elbow_left"].position - angle) > 1e-6:
            raise simrig.SimrigError("a reading was not of the last step")
    return STEPS / (time.perf_counter() - began)


def begin(sim: simrig.Simulation) -> None:
    """Take the first step, and read every sensor."""
    sim.step()
    for name in sim.robot().sensors:
        sim.robot().sensor(name).read()


def start_and_reset(**arguments: bool) -> tuple[list[float], list[float]]:
    """Return the seconds that each takes, up to the first step and its frame."""
    starts, resets = [], []
    for _ in range(STARTS):
        began = time.perf_counter()
        with simrig.start("roboy", **arguments) as sim:
            begin(sim)
            starts.append(time.perf_counter() - began)
            times = []
            for _ in range(STARTS):
                sim.step(100)
                began = time.perf_counter()
                sim.reset()
                begin(sim)
                times.append(time.perf_counter() - began)
            resets.append(statistics.median(times))
    return resets, starts


def main() -> int:
    """Let the three ways to step take turns in one run."""
    with simrig.start("roboy", camera=False) as sim:
        strides = (partial(rate, sim, stride) for stride in (STEPS, 1, 10))
        long, one, ten = taking_turns(ROUNDS, *strides)
    results = [
        compare("one step a call, against one long step", one, long, "steps/s", at_least=0.5),
        compare("ten steps a call, against one long step", ten, long, "steps/s", at_least=0.85),
        compare("reset, against start", *start_and_reset(), "s", at_most=0.1),
        compare("the same with no camera", *start_and_reset(camera=False), "s", at_most=0.1),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
