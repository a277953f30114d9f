"""The kind `tug`: a tug and its carts, built from a footprint file, with their checker."""

from dataclasses import dataclass
from pathlib import Path

from simrig_bringup.installed import find_file
from simrig_bringup.kinds.goals import GoalKeys, with_navigator
from simrig_bringup.kinds.wheels import true_frames
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Entry, Part, Site, StartOdometry, Tools, Wait
from simrig_core.arguments import argument, optional
from simrig_core.files import write_file
from simrig_core.yaml_reader import Value
from simrig_description.poses import Placing, read_placing
from simrig_footprint.names import CHECK_SERVICE, MAP_TOPIC, MARKERS_TOPIC, VERDICT_TOPIC
from simrig_navigator.vehicle import Vehicle
from simrig_tug.model import TOP_SPEED
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.steering import SYSTEM_KIND
from simrig_tug.tug import describe_tug


def _speed(value: Value) -> float:
    if (speed := value.number(above=0)) > TOP_SPEED:
        raise value.error(f"speed must be at most {TOP_SPEED}, not {speed:g}")
    return speed


@dataclass(frozen=True)
class Keys(GoalKeys):
    """Its arguments."""

    footprint: Path = argument(
        "tug_and_cart",
        lambda value: find_file(value, "config/footprints", ".yaml"),
        "what is checked and driven: tug_and_cart, tug, or a file",
    )
    route: Path | None = optional(
        lambda value: find_file(value, "config/routes", ".csv"),
        "tight (the cart hits a pillar), wide (it clears), or a path file",
    )
    pose: Placing = argument("0 0", read_placing, "where it stands; with a route, only z counts")
    speed: float = argument("0.7", _speed, "on the route, in m/s", is_shared=True)
    drive: bool = argument("true", Value.switch, "false only checks the route", is_shared=True)


def describe(entry: Entry, keys: Keys, site: Site) -> Part:
    """Return the train, its driver, and a checker whose obstacles are all the rest of the world."""
    names, namespace = (
        Names(entry.name, entry.namespace) if entry.name else Names(),
        entry.namespace,
    )
    (folder := site.folder / names.model).mkdir(parents=True, exist_ok=True)
    tug = describe_tug(keys.footprint, names, folder, pose=keys.pose.pose(), route=keys.route)
    for path, mesh in tug.files.items():
        write_file(path, mesh)
    tools = Tools(
        cmd_vel_topic=names.command,
        cmd_vel_limits={"linear": keys.speed, "angular": 1.0, "lateral": 0.0},
        footprint={
            "service": names.topic(CHECK_SERVICE),
            "verdict_topic": names.topic(VERDICT_TOPIC),
            "markers_topic": names.topic(MARKERS_TOPIC),
            "floor": tug.pose.position[2],
        },
    )
    checker = tug.checker_parameters(obstacles := folder / "obstacles.yaml")
    # Its wheels' odometry starts where it does.
    driver = tug.driver_parameters() | true_frames(names.frame_prefix, site, tug.pose)
    # The run's own map is among the obstacles already, as walls.
    remappings = {MAP_TOPIC: "~/map"} if site.has_map else {}
    part = Part(
        model=tug.steered_model(site.world.get("name", ""), keys.speed, keys.drive),
        body=Body(tug.urdf, namespace, tools),
        nodes=(
            Node("simrig_tug", "tug_driver", driver, namespace=namespace, side="sim"),
            Node("simrig_footprint", "footprint_checker", checker, "", namespace, remappings),
        ),
        waits=(
            Wait("message", names.odometry, needs_steps=True),
            Wait("subscriber", names.command, "sim"),
            Wait("service", names.topic(CHECK_SERVICE)),
            *((Wait("message", names.topic(VERDICT_TOPIC)),) if keys.route else ()),
        ),
        bridge=tug.bridge,
        odometry=(StartOdometry(names.odometry, WORLD_FRAME, names.root_frame, tug.pose),),
        stock_systems=("Contact",),
        python_systems=(SYSTEM_KIND,),
        claims=frozenset(("ROS", topic) for topic in (names.command, names.odometry)),
        surveys={obstacles: tug.obstacle_file},
        controls={"drive": {"system": SYSTEM_KIND}},
        ready_note=f"route {keys.route.stem}" if keys.route and not namespace else f"/{namespace}",
    )
    vehicle = Vehicle(
        SYSTEM_KIND,
        speed=keys.speed,
        reverse_speed=0.6 * keys.speed,
        footprint=str(keys.footprint),
        hitches=tuple(tug.max_angles),
    )
    return with_navigator(part, keys, site, vehicle, namespace, tug.pose.position[2])
