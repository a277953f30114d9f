"""Survey the bay in a lawnmower pattern, and plot its depths: `python survey.py [OUT.png]`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import simrig

BOAT = Path(__file__).with_name("surveyor.yaml")
WEATHER = {"wind": (0, 8), "current": (0.3, 0), "waves": "0.3,3,90deg"}
ORIGIN = (10.25, 54.45, 0.0)  # The bay's longitude, latitude and altitude.
METRES_PER_UNIT = (64_870, 111_313, 1)  # Of each, there.
SOUTH, NORTH = -19, 21


def survey(lines: Sequence[float]) -> np.ndarray:
    """Sail north and south along these x, and return x, y and z of each echo."""
    ends = [(SOUTH, NORTH), (NORTH, SOUTH)]
    waypoints = [(x, y) for number, x in enumerate(lines) for y in ends[number % 2]]
    start = {"x": lines[0], "y": SOUTH, "yaw": "90deg"}
    with simrig.start("boat", config=BOAT, world="bay", seed=1, **start, **WEATHER) as sim:
        boat, echoes = sim.robot(), []
        antenna, transducer = boat.link_pose("gps"), boat.link_pose("ping_beam")
        keel_depth = np.linalg.norm(antenna.position - transducer.position)  # It is straight below.
        boat.follow(waypoints, speed=2)
        while not boat.progress.is_done:
            sim.step(seconds=0.1)
            fix, imu, ping = (boat.sensor(name).read().data for name in ("gps", "imu", "ping"))
            place = np.subtract((fix.longitude, fix.latitude, fix.altitude), ORIGIN)
            x, y, z, w = imu.orientation
            mast = np.array([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)])
            echoes.append(place * METRES_PER_UNIT - (keel_depth + ping[0]) * mast)
        print(f"{boat.progress.message}: {len(echoes)} echoes in {sim.time:.0f} s")
    return np.array([echo for echo in echoes if np.isfinite(echo).all()])


def plot(echoes: np.ndarray, path: Path) -> None:
    """Draw the depths, and where they were measured."""
    x, y, z = echoes.T
    figure, axes = plt.subplots(figsize=(5.5, 6), layout="constrained")
    figure.colorbar(axes.tricontourf(x, y, -z, levels=14, cmap="YlGnBu"), label="depth (m)")
    axes.plot(x, y, ".", color="black", markersize=0.6)
    axes.set(xlabel="east (m)", ylabel="north (m)", aspect="equal")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    plot(survey(range(16, 41, 3)), Path(sys.argv[1] if sys.argv[1:] else "survey.png"))
