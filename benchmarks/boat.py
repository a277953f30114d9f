"""The default boat with simrig's hydrostatics, against the same boat with stock buoyancy."""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.run import Run
from simrig_tests.sailing import Pilot, archimedes, boat_config, draft_of


def measure(config: Path) -> tuple[float, float]:
    """Return the unthrottled real-time factor, and the RMS error of the settled draft in mm."""
    with Run("boat", config=config, real_time_factor=0) as run:
        factor = real_time_factor(run, 3.0)
        pilot = Pilot(run.ros, "blueboat")
        pilot.at(8)
        pilot.after(2)
        errors = [draft_of(each) - archimedes(14.5) for each in pilot.odometry.messages[-70:]]
    return factor, 1000 * statistics.fmean(error**2 for error in errors) ** 0.5


def main() -> int:
    """Let the two boats take turns."""
    with tempfile.TemporaryDirectory() as scratch:
        configs = (
            boat_config(Path(scratch, f"{system}.yaml"), more=f"hydrostatics: {system}")
            for system in ("simrig", "gazebo")
        )
        ours, stock = (each.T for each in taking_turns(3, *(partial(measure, c) for c in configs)))
    what = "boat, against stock buoyancy"
    is_fast = compare(what, ours[0], stock[0], "x real time", at_least=0.6)
    compare("draft error, against stock buoyancy", ours[1], stock[1], "mm")
    return 0 if is_fast else 1


if __name__ == "__main__":
    sys.exit(main())
