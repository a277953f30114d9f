"""The `corridor` kind: a tug and its cart on a route that is checked, and then driven."""

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import find_file
from simrig_bringup.plan import Plan, StartOdometry
from simrig_core.files import write_file
from simrig_footprint.names import CHECK_SERVICE, MARKERS_TOPIC, PLAN_TOPIC, VERDICT_TOPIC
from simrig_tug.model import TOP_SPEED
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.tug import Tug, describe_tug

ARGUMENTS = (
    Argument("route", "tight", "tight (the cart hits a pillar), wide (it clears), or a path file"),
    Argument("footprint", "tug_and_cart", "the tug and its carts: tug_and_cart, tug, or a file"),
    Argument("speed", "0.7", "on the route, in m/s"),
    Argument("drive", "true", "false only checks the route"),
)
RVIZ_CONFIG = "corridor"


def plan_scenario(plan: Plan) -> None:
    """Put the tug at the start of its route, and add its checker."""
    route = find_file(plan.settings["route"], "config/routes", ".csv")
    footprint = find_file(plan.settings["footprint"], "config/footprints", ".yaml")
    tug = describe_tug(footprint, Names(), plan.run_dir / "tug", route=route)
    add_tug(plan, tug)
    add_checker(plan, tug)
    plan.ready_notes.append(f"route {route.stem}")


def add_tug(plan: Plan, tug: Tug) -> None:
    """Add the model and its driver."""
    names, speed = tug.names, plan.settings["speed"].number(above=0)
    if speed > TOP_SPEED:
        raise plan.settings["speed"].error(f"speed must be at most {TOP_SPEED}, not {speed:g}")
    for path, mesh in tug.files.items():
        path.parent.mkdir(exist_ok=True)
        write_file(path, mesh)
    plan.world.add_model(tug.model)
    plan.world.require_system("Contact")
    plan.bridge += tug.bridge
    plan.odometry.append(StartOdometry(names.odometry, WORLD_FRAME, names.root_frame, tug.pose))
    plan.add_robot(
        names.model,
        tug.urdf,
        namespace=names.namespace,
        frame_prefix=names.frame_prefix,
        cmd_vel_topic=names.command,
        cmd_vel_limits={"linear": speed, "angular": 1.0, "lateral": 0.0},
    )
    parameters = tug.driver_parameters(plan.world.name, speed, plan.settings["drive"].switch())
    plan.add_node("simrig_tug", "tug_driver", parameters, namespace=names.namespace, side="sim")
    plan.wait_for("message", names.odometry, unless_paused=True)
    plan.wait_for("subscriber", names.command, side="sim")


def add_checker(plan: Plan, tug: Tug) -> None:
    """Add a tug's checker, once the world is whole."""
    names = tug.names
    obstacles = plan.write(f"{names.model}/obstacles.yaml", tug.obstacle_file(plan.world.element))
    parameters = tug.checker_parameters(obstacles)
    plan.add_node("simrig_footprint", "footprint_checker", parameters, namespace=names.namespace)
    if tug.route:
        plan.wait_for("message", names.topic(VERDICT_TOPIC))
    plan.viewer["footprint"] = {
        "service": names.topic(CHECK_SERVICE),
        "verdict_topic": names.topic(VERDICT_TOPIC),
        "markers_topic": names.topic(MARKERS_TOPIC),
        "path_topic": names.topic(PLAN_TOPIC),
        "frame": WORLD_FRAME,
    }
