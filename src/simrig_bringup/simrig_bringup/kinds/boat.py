"""The kind `boat`: a composed vehicle, on the water or under it."""

import os
from dataclasses import dataclass
from pathlib import Path

from simrig_bringup.installed import find_file
from simrig_bringup.kinds.autopilot import AutopilotKeys, with_autopilot
from simrig_bringup.kinds.wheels import true_frames
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Entry, Part, Site, StartOdometry, Tools, Wait
from simrig_bringup.phases.sea import needs_own_system
from simrig_composer.assembly import HULL_LINK
from simrig_composer.driver_parameters import driver_parameters
from simrig_composer.fields import lag, number
from simrig_composer.folder import vehicle_files, write_folder
from simrig_composer.hydrodynamics import LONGEST_STEP
from simrig_composer.sdf.noise import exact_noise
from simrig_composer.sdf.sensors import stock_systems
from simrig_composer.vehicle import Vehicle, resolve
from simrig_core.arguments import angle, argument, not_negative, one_of, optional, user_path
from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_core.xml_reader import parse_xml
from simrig_core.yaml_reader import Value
from simrig_description.elements import error_at, number_in, remove_all, set_pose
from simrig_description.model.wiring import Camera
from simrig_description.poses import Placing, read_placing
from simrig_description.reading.urdf_reader import urdf_to_model
from simrig_description.report import Report

SUBMERSIBLE_Z = -1.5

_LEAST_SHARE = 0.3
"""Of a thrust that lies along an axis, for the viewer to offer that axis."""


def _folders(value: Value) -> tuple[Path, ...]:
    texts = value.content if isinstance(value.content, list) else [value]
    return tuple(
        user_path(text._replace(content=name))
        for text in texts
        for name in filter(None, text.text().split(os.pathsep))
    )


@dataclass(frozen=True)
class Keys(AutopilotKeys):
    """Its arguments."""

    config: Path = argument(
        "blueboat",
        lambda value: find_file(value, "config/vehicles", ".yaml"),
        "vehicle file, or a shipped one",
        aliases=("config_file",),
    )
    pose: Placing | None = optional(read_placing, "x,y (afloat) or x,y,z or x,y,z,roll,pitch,yaw")
    x: float | None = optional(number, "start position in metres (default: 0)")
    y: float | None = optional(number, "start position in metres (default: 0)")
    z: float | None = optional(number, "start height (default: afloat; -1.5 for a submersible)")
    roll: float | None = optional(angle, "start angle, such as 0.3 or 20deg (default: afloat)")
    pitch: float | None = optional(angle, "start angle, such as 0.3 or 20deg (default: afloat)")
    yaw: float | None = optional(angle, "start heading, such as 90deg (default: 0, along x)")
    parts: tuple[Path, ...] | None = optional(
        _folders, "folders of your own parts, with : between them", is_shared=True
    )
    thrust_lag: float | None = optional(
        lag,
        "seconds in which a thrust covers 63% of a change (default: the file's)",
        is_shared=True,
    )
    command_timeout: float = argument(
        "0",
        not_negative,
        "simulated seconds until a silent pilot's thrust ends; 0: off",
        is_shared=True,
    )
    gltf_up: str = argument(
        "z",
        one_of("y", "z"),
        "z turns glTF visuals upright in robot_description; y if RViz does",
        is_shared=True,
    )


def describe(entry: Entry, keys: Keys, site: Site) -> Part:
    """Return the vehicle, composed, with its driver and sensors."""
    vehicle = resolve(keys.config, name=entry.name or None, parts=keys.parts or ())
    name, topics, hull = vehicle.name, vehicle.topics, vehicle.hull
    if keys.thrust_lag and not vehicle.has_own_system:
        raise entry.values["thrust_lag"].error(f"thrust_lag {needs_own_system(name)}")
    if keys.thrust_lag is not None:
        vehicle = vehicle._replace(config=vehicle.config._replace(thrust_lag=keys.thrust_lag))
    if (step := number_in(site.world, "physics/max_step_size", 0)) > LONGEST_STEP:
        problem = f"max_step_size must be at most {LONGEST_STEP:g} for a vehicle, not {step:g}"
        raise error_at(site.world.findall("physics/max_step_size")[0], problem)
    pose = _start(entry, keys, vehicle, site)

    # By its path: another model://NAME may come first in GZ_SIM_RESOURCE_PATH, and RViz reads no
    # such URI.
    folder = site.folder / name
    files = vehicle_files(vehicle, turn_gltf=keys.gltf_up == "z", uri=f"file://{folder}")
    write_folder(files, folder)
    urdf = files[f"{name}.urdf"].decode()
    (model,) = parse_xml(files["model.sdf"].decode(), folder / "model.sdf")
    shapes = parse_xml(urdf, folder / f"{name}.urdf")
    for other in ("link/visual", "link/inertial"):
        remove_all(shapes, other)
    solid = urdf_to_model(shapes, Report())
    for each in (model, solid):
        set_pose(each, pose)

    parameters = {
        **driver_parameters(vehicle),
        "start_pose": [float(value) for value in (*pose.position, *pose.rpy)],
        "command_timeout": keys.command_timeout,
        **true_frames(f"{name}/", site),
    }
    cameras = _cameras(vehicle)
    relayed = {topic for each in cameras for topic in (each.image_topic, each.info_topic)}
    heard = [topics.odometry, topics.joint_states]
    heard += [e for each in vehicle.sensors for e in each.topics.values()]
    thrusts = {each.instance.name: each.thrust.gz_topic for each in vehicle.thrusters}
    root = vehicle.frame_id(vehicle.root)
    has_gauge = any(each.sensor.kind == "depth" for each in vehicle.sensors)
    part = Part(
        model=model,
        solid=solid,
        body=Body(urdf, name, _tools(vehicle), gz_joint_states=topics.joint_states.gz_topic),
        nodes=(Node("simrig_marine", "driver", parameters, namespace=name, side="sim"),),
        waits=(
            Wait("subscriber", topics.cmd_vel, "sim"),
            *(
                Wait("subscriber", t.thrust.ros_topic)
                for t in vehicle.thrusters
                if not t.thrust.lazy
            ),
            *(
                Wait("message", each.ros_topic, needs_steps=True)
                for each in heard
                if each.ros_topic not in relayed
            ),
        ),
        bridge=tuple(
            each._replace(lazy=True) if each == topics.joint_states else each
            for each in topics.bridge
            if each.ros_topic not in relayed
        ),
        cameras=cameras,
        noise=_noise(vehicle),
        odometry=(StartOdometry(topics.odometry.ros_topic, "world", root, pose),),
        stock_systems=tuple(stock_systems(vehicle)),
        python_systems=("vessel",) * vehicle.has_own_system + ("depth",) * has_gauge,
        claims=frozenset((claim.side, claim.topic) for claim in topics.claims),
        is_vessel=True,
        buoyancy=(HULL_LINK, hull.density) if hull and not vehicle.has_own_system else None,
        controls={"drive": {"driver": parameters, "thrust_topics": thrusts}} if thrusts else {},
        ready_note=f"/{name}",
    )
    return with_autopilot(part, keys, vehicle, site)


def _tools(vehicle: Vehicle) -> Tools:
    def pushes_along(axis: int) -> bool:
        return any(abs(each.direction[axis]) > _LEAST_SHARE for each in vehicle.thrusters)

    floats = bool(vehicle.hull and vehicle.hull.rest)
    limits = {
        "linear": 2.0 if floats else 0.5,
        "angular": 0.7,
        "lateral": 0.4 * pushes_along(1),
        "vertical": 0.4 * pushes_along(2),
    }
    topic = vehicle.topics.cmd_vel
    return Tools(cmd_vel_topic=topic, cmd_vel_limits=limits, is_submersible=not floats)


def _start(entry: Entry, keys: Keys, vehicle: Vehicle, site: Site) -> Transform:
    """Return the root link's pose in the world. By default a boat lies as it floats."""
    rest = Transform()
    if vehicle.hull:
        rest = vehicle.hull.rest.pose if vehicle.hull.rest else Transform((0, 0, SUBMERSIBLE_Z))
    numbers = dict(zip(("x", "y", "z"), (0.0, 0.0, rest.position[2]), strict=True))
    numbers |= zip(("roll", "pitch", "yaw"), rest.rpy, strict=True)
    x, y, z, rpy = keys.pose or (None, None, None, None)
    for key, in_pose in zip(list(numbers), (x, y, z, *(rpy or (None,) * 3)), strict=True):
        given = [each for each in (in_pose, getattr(keys, key)) if each is not None]
        if len(given) > 1:
            raise InputError(f"{key} is given in pose too", entry.values[key].place)
        numbers[key] = given[0] if given else numbers[key]
    if z is None and keys.z is None and vehicle.hull and vehicle.hull.rest:
        numbers["z"] += _sea_level(site, numbers["x"], numbers["y"])
    values = list(numbers.values())
    return Transform.from_xyz_rpy(values[:3], values[3:])


def _sea_level(site: Site, x: float, y: float) -> float:
    """Return the surface's z at the start."""
    if not (site.weather.waves.height or site.weather.swell.height):
        return 0.0
    from simrig_marine.sea.sea import Sea  # numpy is slow to load.

    return float(Sea(site.weather, site.sea_seed).surface.height(x, y, 0.0))


def _noise(vehicle: Vehicle) -> dict[str, dict[str, dict[str, object]]]:
    return {
        next(iter(topics.values())).gz_topic: {
            topics[suffix].gz_topic: settings
            for suffix, settings in exact_noise(sensor, vehicle.water_density).items()
        }
        for _, sensor, topics in vehicle.sensors
    }


def _cameras(vehicle: Vehicle) -> tuple[Camera, ...]:
    return tuple(
        Camera(
            name=instance.name,
            gz_image_topic=topics["image"].gz_topic,
            gz_info_topic=topics["camera_info"].gz_topic,
            image_topic=topics["image"].ros_topic,
            info_topic=topics["camera_info"].ros_topic,
            frame=topics["image"].frame_id or vehicle.frame_id(instance.optical_frame),
        )
        for instance, sensor, topics in vehicle.sensors
        if sensor.kind == "camera"
    )
