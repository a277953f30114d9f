"""What the walker's control costs: its world's real-time factor with it, and without."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry

from simrig_bringup.installed import shipped
from simrig_core.xml_reader import xml_text
from simrig_description.systems import python_system
from simrig_description.world_draft import World
from simrig_ros import qos
from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.run import Run

ROUNDS = 11
SECONDS = 2.0
CIRCLE = Twist(linear=Vector3(x=1.0), angular=Vector3(z=1.0))


def measure(*, control: bool, world: object = "walker") -> float:
    """Return the real-time factor with no speed limit. A controlled walker walks in a circle."""
    with Run("walker", real_time_factor=0, control=control, world=world) as run:
        # Commands lapse in simulated time, so they must come faster than they would at real time.
        publisher = run.ros.node.create_publisher(Twist, "/walker/cmd_vel", qos.STREAM)
        run.ros.node.create_timer(0.02, lambda: publisher.publish(CIRCLE))
        run.wait_sim(3)
        factor: float = real_time_factor(run, SECONDS)
        if control:
            with run.ros.listen("/walker/odom", Odometry) as odometry:
                odometry.latest(lambda message: message.twist.twist.linear.x > 0.95, timeout=5)
        return factor


def main() -> int:
    """Let the runs take turns."""
    world = World.read(shipped("worlds", "walker.world"))
    world.element.append(python_system("simrig_tests.idle_system"))
    with tempfile.TemporaryDirectory() as folder:
        (idle_world := Path(folder, "idle.world")).write_text(xml_text(world.root))
        walking, passive, idle = taking_turns(
            ROUNDS,
            partial(measure, control=True),
            partial(measure, control=False),
            partial(measure, control=False, world=idle_world),
        )
    compare("a Python system that does nothing, against none", idle, passive, "times real time")
    what = "walking, against control:=false"
    return 0 if compare(what, walking, passive, "times real time", at_least=0.6) else 1


if __name__ == "__main__":
    sys.exit(main())
