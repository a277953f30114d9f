"""Composed vehicles on the water: one, or a fleet."""

import os

from simrig_bringup.arguments import Argument, Settings
from simrig_bringup.installed import find_file, user_path
from simrig_bringup.plan import Plan, StartOdometry
from simrig_bringup.scenarios.fleet import VEHICLE_KEYS, Berth, read_berth, read_fleet
from simrig_bringup.scenarios.stock_buoyancy import set_stock_buoyancy
from simrig_composer.driver_parameters import driver_parameters
from simrig_composer.folder import vehicle_files, write_folder
from simrig_composer.hydrodynamics import LONGEST_STEP
from simrig_composer.sdf.sensors import GAZEBO_SENSORS
from simrig_composer.sdf.water import Weather
from simrig_composer.vehicle import Vehicle
from simrig_core.errors import InputError
from simrig_core.transforms import Vector
from simrig_core.values import parse_number
from simrig_core.xml_reader import place_of
from simrig_core.yaml_reader import Value

RVIZ_CONFIG = "boat"
ARGUMENTS = (
    Argument("config", "", "vehicle file, or a shipped one (default: blueboat)", ("config_file",)),
    Argument("name", "", "model name and topic prefix (default: the config's topic_namespace)"),
    Argument("x", "", "start position in metres (default: 0)"),
    Argument("y", "", "start position in metres (default: 0)"),
    Argument("z", "", "start height in metres (default: afloat; -1.5 for a submersible)"),
    Argument("roll", "", "start angle, such as 0.3 or 20deg (default: afloat)"),
    Argument("pitch", "", "start angle, such as 0.3 or 20deg (default: afloat)"),
    Argument("yaw", "", "start heading, such as 1.57 or 90deg (default: 0, along x)"),
    Argument("fleet", "", "fleet file, or a shipped one, in place of the arguments above"),
    Argument("parts", "", "folders of your own parts, with : between them"),
    Argument("wind", "0", "the air's velocity in m/s: x, x,y or x,y,z"),
    Argument("current", "0", "the water's velocity in m/s: x, x,y or x,y,z"),
    Argument(
        "command_timeout", "0", "simulated seconds until a silent pilot's thrust ends; 0: off"
    ),
    Argument("gltf_up", "z", "z turns glTF visuals upright in robot_description; y if RViz does"),
)
FASTEST_WIND = 60.0
FASTEST_CURRENT = 5.0
"""m/s"""


def plan_scenario(plan: Plan) -> None:
    """Compose the vehicles, put them in the world, and add their nodes."""
    settings = plan.settings
    weather = Weather(
        _velocity(settings["wind"], FASTEST_WIND), _velocity(settings["current"], FASTEST_CURRENT)
    )
    berths = _berths(settings)
    vehicles = [berth.vehicle for berth in berths]
    for vehicle in vehicles:
        if any(weather.wind) and vehicle.config.stock_buoyancy:
            problem = f"wind needs simrig's hydrostatics; {vehicle.name} has `hydrostatics: gazebo`"
            raise settings["wind"].error(problem)
    _check_step(plan)
    set_stock_buoyancy(plan.world, vehicles)
    for berth in berths:
        _add_vehicle(plan, berth, weather)
    plan.ready_notes.append(" ".join(f"/{vehicle.name}" for vehicle in vehicles))


def _berths(settings: Settings) -> list[Berth]:
    given = settings["parts"]
    folders = [] if given.is_null else filter(None, given.text().split(os.pathsep))
    parts = [user_path(given._replace(content=folder)) for folder in folders]
    keys = {key: settings[key] for key in VEHICLE_KEYS}
    if settings["fleet"].is_null:
        return [read_berth(keys, parts)]
    for key, value in keys.items():
        if not value.is_null:
            raise value.error(f"{key} is for a single vehicle; with a fleet, it goes in that file")
    return read_fleet(find_file(settings["fleet"], "config/fleets", ".yaml"), parts)


def _velocity(value: Value, fastest: float) -> Vector:
    numbers = [parse_number(word, value.name, value.place) for word in value.numerals()]
    if len(numbers) > 3 or max(map(abs, numbers)) > fastest:
        raise value.error(
            f"{value.name} must be x, x,y or x,y,z, each within +-{fastest:g} m/s, "
            f"not {value.text()!r:.60}"
        )
    x, y, z = (*numbers, 0.0, 0.0)[:3]
    return (x, y, z)


def _check_step(plan: Plan) -> None:
    step = plan.world.element.find("physics/max_step_size")
    if step is not None and parse_number(step.text or "", step.tag, place_of(step)) > LONGEST_STEP:
        problem = f"max_step_size must be at most {LONGEST_STEP:g} for a vehicle, not {step.text}"
        raise InputError(problem, place_of(step))


def _add_vehicle(plan: Plan, berth: Berth, weather: Weather) -> None:
    vehicle, pose = berth
    name, topics = vehicle.name, vehicle.topics
    # By its path: another model://NAME may come first in GZ_SIM_RESOURCE_PATH, and RViz reads no
    # such URI.
    folder = plan.run_dir / "vehicles" / name
    turn_gltf = plan.settings["gltf_up"].choice(("y", "z")) == "z"
    files = vehicle_files(vehicle, turn_gltf=turn_gltf, uri=f"file://{folder}", weather=weather)
    write_folder(files, folder)
    plan.world.include(str(folder), name, pose)
    if vehicle.hull and not vehicle.config.stock_buoyancy:
        plan.expect_system("hydrostatics", name)
    plan.bridge += topics.bridge
    plan.add_robot(
        name,
        files[f"{name}.urdf"].decode(),
        namespace=name,
        frame_prefix=vehicle.frame_id(""),
        cmd_vel_topic=topics.cmd_vel,
        cmd_vel_limits={
            "linear": 2.0 if vehicle.hull and vehicle.hull.rest else 0.5,
            "angular": 0.7,
        },
    )
    parameters = {
        **driver_parameters(vehicle),
        "start_pose": [float(value) for value in (*pose.position, *pose.rpy)],
        "command_timeout": plan.settings["command_timeout"].number(at_least=0),
    }
    root = vehicle.frame_id(vehicle.root)
    plan.odometry.append(StartOdometry(topics.odometry.ros_topic, "world", root, pose, name))
    plan.add_node("simrig_marine", "driver", parameters, namespace=name)
    plan.wait_for("subscriber", topics.cmd_vel)
    for entry in (topics.odometry, topics.joint_states):
        plan.wait_for("message", entry.ros_topic, unless_paused=True)
    for thruster in vehicle.thrusters:
        if not thruster.thrust.lazy:
            plan.wait_for("subscriber", thruster.thrust.ros_topic)
    _add_sensors(plan, vehicle)


def _add_sensors(plan: Plan, vehicle: Vehicle) -> None:
    for instance, sensor, topics in vehicle.sensors:
        plan.world.require_system(system := GAZEBO_SENSORS[sensor.kind][1])
        plan.includes_rendered_sensors |= system == "Sensors"
        plan.wait_for("message", next(iter(topics.values())).ros_topic, unless_paused=True)
        if sensor.kind == "camera":
            plan.viewer["cameras"].append(
                {
                    "name": vehicle.frame_id(instance.name),
                    "image_topic": topics["image"].ros_topic,
                    "info_topic": topics["camera_info"].ros_topic,
                    "frame": vehicle.frame_id(instance.optical_frame),
                }
            )
