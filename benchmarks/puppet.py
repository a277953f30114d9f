"""The held Roboy beside stock Gazebo: real-time factor and command latency."""

import dataclasses
import queue
import random
import statistics
import sys
import time

from roboy_communication_middleware.msg import JointCommand
from sensor_msgs.msg import JointState

from simrig_bringup import up
from simrig_bringup.installed import shipped
from simrig_bringup.lifetime import planned_run
from simrig_bringup.plan import Plan
from simrig_bringup.scenarios.camera import apply_camera_arguments
from simrig_bringup.supervisor import supervise
from simrig_bringup.world import stock_system
from simrig_core.xml_reader import add_element
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_description.robot import load_robot
from simrig_ros import qos
from simrig_tests.benchmark import compare, real_time_factor
from simrig_tests.puppet import JOINT_COMMAND, positions_of
from simrig_tests.run import Run

ROUNDS = 3
STEP_MS = 1.0
STOCK_UP = (sys.executable, "-P", __file__)


def plan_stock(plan: Plan) -> None:
    """Plan Roboy welded in place, with stock systems that control it and publish its state."""
    robot = load_robot(shipped("models/roboy"))
    model = robot.model()
    weld = add_element(model, "joint", name="weld", type="fixed")
    add_element(weld, "parent", "world")
    add_element(weld, "child", robot.root_link)
    for joint in robot.movable_joints:
        model.append(controller := stock_system("JointPositionController"))
        add_element(controller, "joint_name", joint.name)
        add_element(controller, "p_gain", 20)
        add_element(controller, "d_gain", 0.01)
    model.append(states := stock_system("JointStatePublisher"))
    add_element(states, "topic", "/joint_states")
    model.append(poses := stock_system("PosePublisher"))
    add_element(poses, "use_pose_vector_msg", True)
    add_element(poses, "update_frequency", 60)
    plan.world.add_model(model)
    apply_camera_arguments(plan)
    for topics_and_types in (
        ("/joint_states", "/joint_states", "sensor_msgs/msg/JointState", "gz.msgs.Model"),
        ("/poses", "/model/roboy/pose", "geometry_msgs/msg/PoseArray", "gz.msgs.Pose_V"),
    ):
        plan.bridge.append(BridgeEntry(*topics_and_types, Direction.GZ_TO_ROS))
        plan.wait_for("message", topics_and_types[0])
    plan.add_robot(robot.name, robot.urdf())


def run_stock(words: list[str]) -> None:
    """Do as `simrig up` does, with the stock plan."""
    scenario, arguments = up.parse(words)
    with planned_run(dataclasses.replace(scenario, planner=plan_stock), arguments) as plan:
        supervise(plan)


def speed(**how: object) -> float:
    """Return the real-time factor with no speed limit and no camera."""
    with Run("roboy", camera=False, real_time_factor=0, **how) as run:
        return real_time_factor(run, 6.0)


def latency_ms() -> float:
    """Return the median time from publishing a command to hearing it on /joint_states."""
    heard: queue.SimpleQueue[tuple[float, float]] = queue.SimpleQueue()
    chance, delays = random.Random(1), []

    def hear(state: JointState) -> None:
        heard.put((time.perf_counter(), positions_of(state)["neck_3"]))

    with Run("roboy", camera=False) as run:
        run.ros.node.create_subscription(JointState, "/joint_states", hear, qos.STREAM)
        for number in range(1, 301):
            # A random gap, so that commands fall anywhere in a step and between two reports.
            time.sleep(chance.uniform(0.01, 0.03))
            command = JointCommand(link_name=["neck_3"], angle=[number / 100])
            sent_at, angle = time.perf_counter(), 0.0
            run.ros.publish(JOINT_COMMAND, command)
            while abs(angle - number / 100) > 1e-4:
                heard_at, angle = heard.get(timeout=30)
            delays.append(1000 * (heard_at - sent_at))
    return statistics.median(delays)


def main() -> int:
    """Alternate each figure with its baseline, and compare their medians."""
    speeds = [(speed(), speed(command=STOCK_UP)) for _ in range(ROUNDS)]
    held, stock = map(statistics.median, zip(*speeds, strict=True))
    results = [
        compare("held, against stock controllers", held, stock, "times real time", at_least=0.9),
        compare("command to /joint_states, against a step", latency_ms(), STEP_MS, "ms", at_most=5),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(run_stock(sys.argv[1:]) if sys.argv[1:] else main())
