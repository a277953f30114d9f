"""What a map's walls cost: a walker's real-time factor among them, and on the bare ground.

Give a map's YAML file to time that one. The walker starts at its origin, which must be free.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from geometry_msgs.msg import Twist, Vector3

from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.maps import write_warehouse
from simrig_tests.run import Run

ROUNDS = 3


def speed(**world: object) -> float:
    """Return the real-time factor with no limit, of a walker that goes round in a circle."""
    with Run("walker", real_time_factor=0, **world) as run:
        command = Twist(linear=Vector3(x=0.5), angular=Vector3(z=1.0))
        run.ros.publish("/walker/cmd_vel", command)
        publisher = run.ros.node.create_publisher(Twist, "/walker/cmd_vel", 1)
        run.ros.node.create_timer(0.05, lambda: publisher.publish(command))
        return real_time_factor(run, 4.0)


def main(argv: list[str]) -> int:
    """Let the two take turns."""
    with tempfile.TemporaryDirectory() as folder:
        path = argv[0] if argv else write_warehouse(Path(folder))[0]
        walled, empty = taking_turns(
            ROUNDS, partial(speed, map=path), partial(speed, world="empty")
        )
    what = "a map's walls, against an empty world"
    return 0 if compare(what, walled, empty, "times real time", at_least=2 / 3) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
