"""Each sensor, on a link of its own that is posed by its part's frame and holds no coordinate."""

import math

from simrig_composer.sdf.elements import add_children, add_marker_link
from simrig_composer.sdf.noise import add_stock_noise
from simrig_composer.sdf.water import GZ_NAMESPACE
from simrig_composer.topics import SENSOR_SUFFIXES
from simrig_composer.vehicle import Vehicle
from simrig_core.xml_reader import Element, add_element
from simrig_description.systems import python_system

GAZEBO_SENSORS = {
    "echosounder": ("gpu_lidar", "Sensors"),
    "lidar": ("gpu_lidar", "Sensors"),
    "camera": ("camera", "Sensors"),
    "imu": ("imu", "Imu"),
    "gps": ("navsat", "NavSat"),
    "depth": ("custom", ""),
}
"""For each kind of sensor: Gazebo's type, and the world system that runs it."""
DEPTH_MODULE = "simrig_marine.depth_system"

_CONE_RAYS = 9
"""Along each side of the square of rays round an echosounder's cone."""
_CAMERA_CLIP = {"near": 0.02, "far": 1000}
_ALL_BUT_WATER = 0xFFFFFFFF - 2
"""The water's surface has the visibility flag 2 alone."""


def stock_systems(vehicle: Vehicle) -> list[str]:
    """Return the world systems that its sensors need."""
    return sorted({GAZEBO_SENSORS[each.sensor.kind][1] for each in vehicle.sensors} - {""})


def add_sensors(model: Element, vehicle: Vehicle) -> None:
    """Add the links and their sensors."""
    gauges = python_system(DEPTH_MODULE)
    for instance, sheet, topics in vehicle.sensors:
        kind, _, settings = sheet
        link = add_marker_link(
            model, instance.sensor_link, frame=instance.sensor_frame, body=instance.frame.body
        )
        frame = instance.optical_frame if kind == "camera" else instance.sensor_frame
        sensor = add_children(
            add_element(link, "sensor", name=instance.name, type=GAZEBO_SENSORS[kind][0]),
            topic=topics[SENSOR_SUFFIXES[kind][0]].gz_topic,
            gz_frame_id=vehicle.frame_id(frame),
            update_rate=settings["rate"],
        )
        if kind == "camera":
            camera = add_children(
                add_element(sensor, "camera"),
                camera_info_topic=topics["camera_info"].gz_topic,
                optical_frame_id=vehicle.frame_id(frame),
                horizontal_fov=settings["fov"],
            )
            image = add_element(camera, "image")
            add_children(image, width=settings["width"], height=settings["height"])
            add_children(add_element(camera, "clip"), **_CAMERA_CLIP)
        elif kind == "lidar":
            _add_rays(sensor, settings)
        elif kind == "echosounder":
            add_element(_add_rays(sensor, settings), "visibility_mask", _ALL_BUT_WATER)
        elif kind == "imu":
            # Otherwise its orientation is measured from wherever the vehicle was spawned.
            reference = add_element(add_element(sensor, "imu"), "orientation_reference_frame")
            add_element(reference, "localization", "ENU")
        elif kind == "depth":
            sensor.set(f"{{{GZ_NAMESPACE}}}type", "water_depth")
            add_children(
                add_element(gauges, "gauge"),
                link_name=instance.sensor_link,
                frame=vehicle.frame_id(frame),
                update_rate=settings["rate"],
                fluid_density=vehicle.water_density,
                **{f"{suffix}_topic": entry.gz_topic for suffix, entry in topics.items()},
            )
        add_stock_noise(sensor, sheet)
    if gauges.find("gauge") is not None:
        model.append(gauges)


def _add_rays(sensor: Element, settings: dict[str, float]) -> Element:
    samples, fov = settings.get("samples", 1), settings.get("fov", 0.0)
    # In a full circle the last ray would repeat the first.
    last = fov / 2 - fov / samples if math.isclose(fov, math.tau) else fov / 2
    lidar = add_element(sensor, "lidar")
    scan = add_element(lidar, "scan")
    if edge := settings.get("cone", 0.0) / 2:
        for way in ("horizontal", "vertical"):
            add_children(
                add_element(scan, way), samples=_CONE_RAYS, min_angle=-edge, max_angle=edge
            )
    else:
        horizontal = add_element(scan, "horizontal")
        add_children(horizontal, samples=samples, min_angle=-fov / 2, max_angle=last)
    add_children(
        add_element(lidar, "range"),
        min=settings["min_range"],
        max=settings["max_range"],
        resolution=settings["resolution"],
    )
    return lidar
