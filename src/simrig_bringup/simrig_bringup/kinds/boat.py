"""The kind `boat`: a composed vehicle, on the water or under it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from simrig_bringup.installed import find_file
from simrig_bringup.kinds.wheels import true_frames
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Entry, Part, Site, StartOdometry, Tools, Wait
from simrig_composer.assembly import HULL_LINK
from simrig_composer.driver_parameters import driver_parameters
from simrig_composer.fields import number
from simrig_composer.folder import vehicle_files, write_folder
from simrig_composer.hydrodynamics import LONGEST_STEP
from simrig_composer.sdf.sensors import GAZEBO_SENSORS
from simrig_composer.sdf.water import Weather
from simrig_composer.vehicle import Vehicle, resolve
from simrig_core.arguments import angle, argument, not_negative, one_of, optional, user_path
from simrig_core.errors import InputError
from simrig_core.transforms import Transform, Vector
from simrig_core.values import parse_number
from simrig_core.xml_reader import parse_xml
from simrig_core.yaml_reader import Value
from simrig_description.elements import error_at, number_in, remove_all, set_pose
from simrig_description.model.wiring import Camera
from simrig_description.poses import Placing, read_placing
from simrig_description.reading.urdf_reader import urdf_to_model
from simrig_description.report import Report

SUBMERSIBLE_Z = -1.5


def _velocity(fastest: float) -> Callable[[Value], Vector]:
    def read(value: Value) -> Vector:
        numbers = [parse_number(word, value.name, value.place) for word in value.numerals()]
        if not 1 <= len(numbers) <= 3 or max(map(abs, numbers)) > fastest:
            raise value.error(
                f"{value.name} must be x, x,y or x,y,z, each within +-{fastest:g} m/s, "
                f"not {','.join(value.numerals())!r:.60}"
            )
        x, y, z = (*numbers, 0.0, 0.0)[:3]
        return (x, y, z)

    return read


def _folders(value: Value) -> tuple[Path, ...]:
    texts = value.content if isinstance(value.content, list) else [value]
    return tuple(
        user_path(text._replace(content=name))
        for text in texts
        for name in filter(None, text.text().split(os.pathsep))
    )


@dataclass(frozen=True)
class Keys:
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
    wind: Vector = argument(
        "0", _velocity(60), "the air's velocity in m/s: x, x,y or x,y,z", is_shared=True
    )
    current: Vector = argument(
        "0", _velocity(5), "the water's velocity in m/s: x, x,y or x,y,z", is_shared=True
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
    is_stock = vehicle.config.stock_buoyancy
    if any(keys.wind) and is_stock:
        problem = f"wind needs simrig's hydrostatics; {name} has `hydrostatics: gazebo`"
        raise entry.values["wind"].error(problem)
    if (step := number_in(site.world, "physics/max_step_size", 0)) > LONGEST_STEP:
        problem = f"max_step_size must be at most {LONGEST_STEP:g} for a vehicle, not {step:g}"
        raise error_at(site.world.findall("physics/max_step_size")[0], problem)
    pose = _start(entry, keys, vehicle)

    # By its path: another model://NAME may come first in GZ_SIM_RESOURCE_PATH, and RViz reads no
    # such URI.
    folder, weather = site.folder / name, Weather(keys.wind, keys.current)
    files = vehicle_files(
        vehicle, turn_gltf=keys.gltf_up == "z", uri=f"file://{folder}", weather=weather
    )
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
    limits = {"linear": 2.0 if hull and hull.rest else 0.5, "angular": 0.7}
    tools = Tools(cmd_vel_topic=topics.cmd_vel, cmd_vel_limits=limits)
    cameras = _cameras(vehicle)
    relayed = {topic for each in cameras for topic in (each.image_topic, each.info_topic)}
    heard = [topics.odometry, topics.joint_states]
    heard += [e for each in vehicle.sensors for e in each.topics.values()]
    thrusts = {each.instance.name: each.thrust.gz_topic for each in vehicle.thrusters}
    root = vehicle.frame_id(vehicle.root)
    return Part(
        model=model,
        solid=solid,
        body=Body(urdf, name, tools, gz_joint_states=topics.joint_states.gz_topic),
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
        odometry=(StartOdometry(topics.odometry.ros_topic, "world", root, pose),),
        stock_systems=tuple(GAZEBO_SENSORS[each.sensor.kind][1] for each in vehicle.sensors),
        python_systems=("hydrostatics",) if hull and not is_stock else (),
        claims=frozenset((claim.side, claim.topic) for claim in topics.claims),
        is_vessel=True,
        buoyancy=(HULL_LINK, hull.density) if hull and is_stock else None,
        controls={"drive": {"driver": parameters, "thrust_topics": thrusts}} if thrusts else {},
        ready_note=f"/{name}",
    )


def _start(entry: Entry, keys: Keys, vehicle: Vehicle) -> Transform:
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
    values = list(numbers.values())
    return Transform.from_xyz_rpy(values[:3], values[3:])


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
