"""The `corridor` kind: a tug and its cart on a route that is checked, and then driven."""

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import find_file, shipped
from simrig_bringup.plan import Plan, StartOdometry
from simrig_bringup.scenarios.world_obstacles import (
    Obstacle,
    feelers_model,
    obstacle_file,
    world_obstacles,
)
from simrig_core.errors import Place
from simrig_core.transforms import Transform
from simrig_core.xml_reader import xml_text
from simrig_description import load_robot
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_footprint import names, read_footprint, read_path
from simrig_footprint.follower import Follower
from simrig_footprint.readers.values import located

ARGUMENTS = (
    Argument("route", "tight", "tight (the cart hits a pillar), wide (it clears), or a path file"),
    Argument("footprint", "tug_and_cart", "what is checked: tug_and_cart, tug, or a file"),
    Argument("speed", "0.7", "on the route, in m/s"),
    Argument("drive", "true", "false only checks the route"),
)
RVIZ_CONFIG = "corridor"

_TOP_SPEED = 1.5
_HEIGHT = 0.6
"""Of the loaded cart, in metres."""


def plan_scenario(plan: Plan) -> None:
    """Add the checker, and put the tug at the start of its route."""
    obstacles = world_obstacles(plan.world.element, _HEIGHT)  # Before the tug is among them.
    _add_checker(plan, obstacles)
    _add_tug(plan, obstacles)


def _add_checker(plan: Plan, obstacles: list[Obstacle]) -> None:
    footprint = find_file(plan.settings["footprint"], "config/footprints", ".yaml")
    read_footprint(footprint)  # So that a faulty one is refused before anything starts.
    parameters = {
        "footprint": footprint,
        "obstacles": plan.write("obstacles.yaml", obstacle_file(obstacles)),
        "frame": "world",
        "require_map": False,
    }
    plan.add_node("simrig_footprint", "footprint_checker", parameters)
    plan.wait_for("message", names.VERDICT_TOPIC)
    plan.viewer["footprint"] = {
        "service": names.CHECK_SERVICE,
        "verdict_topic": names.VERDICT_TOPIC,
        "markers_topic": names.MARKERS_TOPIC,
        "path_topic": names.PLAN_TOPIC,
        "frame": "world",
    }


def _add_tug(plan: Plan, obstacles: list[Obstacle]) -> None:
    route = find_file(plan.settings["route"], "config/routes", ".csv")
    speed = plan.settings["speed"].number(above=0)
    if speed > _TOP_SPEED:
        raise plan.settings["speed"].error(f"speed must be at most {_TOP_SPEED}, not {speed:g}")
    with located(Place(route)):
        x, y, yaw = Follower(read_path(route), speed).poses[0].tolist()

    tug = load_robot(shipped("models", names.MODEL))
    tug.pose = Transform.from_xyz_rpy((x, y, 0), (0, 0, yaw))
    plan.world.add_model(tug.model())
    plan.world.require_system("Contact")
    topic, kinds = names.ODOMETRY_TOPIC, ("nav_msgs/msg/Odometry", "gz.msgs.Odometry")
    plan.bridge += [*tug.bridge, BridgeEntry(topic, topic, *kinds, Direction.GZ_TO_ROS)]
    plan.odometry.append(StartOdometry(topic, "world", tug.root_link, tug.pose, tug.name))
    plan.add_robot(
        tug.name,
        tug.urdf(),
        cmd_vel_topic=names.COMMAND_TOPIC,
        cmd_vel_limits={"linear": speed, "angular": 1.0, "lateral": 0.0},
    )
    parameters = {
        "route": route,
        "speed": speed,
        "drive": plan.settings["drive"].switch(),
        "world": plan.world.name,
        "feelers": plan.write("feelers.sdf", xml_text(feelers_model(obstacles))),
    }
    plan.add_node("simrig_footprint", "tug_driver", parameters, side="sim")
    plan.wait_for("message", names.ODOMETRY_TOPIC, unless_paused=True)
    plan.wait_for("subscriber", names.COMMAND_TOPIC, side="sim")
    plan.ready_notes.append(f"route {route.stem}")
