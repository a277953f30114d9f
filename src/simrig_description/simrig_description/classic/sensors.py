"""A model's sensors: Harmonic's types for Classic's, and a ROS topic and TF frame for each."""

from copy import deepcopy

from simrig_core.xml_reader import Element, add_element
from simrig_description.classic.cameras import CAMERA_PLUGINS, CAMERA_TYPES, convert_camera
from simrig_description.classic.contacts import convert_contact
from simrig_description.classic.force_torque import convert_force_torque
from simrig_description.classic.publishing import publish, set_noise, settle_frame, settle_topic
from simrig_description.classic.rays import see_past_drawn_parts
from simrig_description.classic.settings import ClassicPlugin, library_of
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    mark_like,
    number_in,
    pose_of,
    remove,
    remove_all,
    set_text,
    unused_name,
)
from simrig_description.model.wiring import Wiring

METRES_PER_DEGREE = 111_320.0

_SCAN = ("sensor_msgs/LaserScan", "LaserScan")
_CLOUD = ("sensor_msgs/PointCloud2", "PointCloudPacked")
_RANGE = ("sensor_msgs/Range", "LaserScan")
_LIDAR_PLUGINS = {
    "gazebo_ros_laser": _SCAN,
    "gazebo_ros_gpu_laser": _SCAN,
    "gazebo_ros_range": _RANGE,
    "gazebo_ros_ray_sensor": _CLOUD,
    "gazebo_ros_block_laser": _CLOUD,
    "gazebo_ros_velodyne_laser": _CLOUD,
    "gazebo_ros_velodyne_gpu_laser": _CLOUD,
}
_LIDAR_TYPES = ("ray", "gpu_ray", "lidar", "gpu_lidar")
_PLUGINS_OF_TYPE = {
    **dict.fromkeys(CAMERA_TYPES, CAMERA_PLUGINS),
    **dict.fromkeys(_LIDAR_TYPES, tuple(_LIDAR_PLUGINS)),
    "imu": ("gazebo_ros_imu_sensor", "gazebo_ros_imu", "hector_gazebo_ros_imu"),
    **dict.fromkeys(("gps", "navsat"), ("gazebo_ros_gps_sensor", "hector_gazebo_ros_gps")),
    "magnetometer": ("hector_gazebo_ros_magnetic",),
    "air_pressure": ("hector_gazebo_ros_baro",),
    "force_torque": ("gazebo_ros_ft_sensor",),
    "contact": ("gazebo_ros_bumper",),
}
# These plugins of a model did a sensor's work themselves.
_TYPE_OF_PLUGIN = {
    "gazebo_ros_imu": "imu",
    "hector_gazebo_ros_imu": "imu",
    "hector_gazebo_ros_gps": "navsat",
    "hector_gazebo_ros_magnetic": "magnetometer",
    "hector_gazebo_ros_baro": "air_pressure",
    "gazebo_ros_ft_sensor": "force_torque",
}


def convert_sensors(wiring: Wiring) -> None:
    """Convert every sensor of a flat model, and take away the Classic plugins that served them."""
    for element in wiring.model.findall("plugin"):
        if kind := _TYPE_OF_PLUGIN.get(library_of(element)):
            _add_sensor_for(element, kind, wiring)
    rays = wiring.model.findall("link/sensor[@type='ray']")
    owners = wiring.model.iterchildren("link", "joint")
    for owner, sensors in [(owner, owner.findall("sensor")) for owner in owners]:
        names: set[str] = set()
        for sensor in sensors:
            sensor.set("name", unused_name(attribute(sensor), names))
            names.add(attribute(sensor))
            _convert(sensor, owner, wiring)
    see_past_drawn_parts(rays, wiring)


def _convert(sensor: Element, owner: Element, wiring: Wiring) -> None:
    kind, link = attribute(sensor, "type"), attribute(owner)
    needed = "joint" if kind == "force_torque" else "link"
    if kind not in _PLUGINS_OF_TYPE or owner.tag != needed:
        why = f": it must be on a {needed}" * (kind in _PLUGINS_OF_TYPE)
        problem = f"the {kind} sensor {attribute(sensor)!r} is not bridged to ROS{why}"
        wiring.report.warn(sensor, problem)
        return
    known = [e for e in sensor.iterfind("plugin") if library_of(e) in _PLUGINS_OF_TYPE[kind]]
    plugin = ClassicPlugin(known[0]) if known else None
    if plugin:
        remove(plugin.element)
        # It has placed the sensor, so the report must not call it unused.
        plugin.text("bodyName", "jointName")
    cameras, entries = len(wiring.cameras), len(wiring.bridge)
    if kind in CAMERA_TYPES:
        convert_camera(sensor, link, plugin, wiring)
    elif kind in _LIDAR_TYPES:
        _convert_lidar(sensor, link, plugin, wiring)
    elif kind == "imu":
        _convert_imu(sensor, link, plugin, wiring)
    elif kind == "magnetometer":
        _convert_magnetometer(sensor, link, plugin, wiring)
    elif kind == "air_pressure":
        _convert_barometer(sensor, link, plugin, wiring)
    elif kind == "force_torque":
        convert_force_torque(sensor, owner, plugin, wiring)
    elif kind == "contact":
        convert_contact(sensor, owner, plugin, wiring)
    else:
        _convert_gps(sensor, link, plugin, wiring)
    if plugin:
        topics = [camera.image_topic for camera in wiring.cameras[cameras:]]
        topics += [entry.ros_topic for entry in wiring.bridge[entries:]]
        wiring.report.converted(
            plugin.element, f"publishes {', '.join(topics) or 'nothing'}", plugin.unread()
        )


def _add_sensor_for(element: Element, kind: str, wiring: Wiring) -> None:
    tag, key = ("joint", "jointName") if kind == "force_torque" else ("link", "bodyName")
    owners = by_name(wiring.model, tag)
    name = ClassicPlugin(element).text(key, default=wiring.main_link if tag == "link" else "")
    if name not in owners:
        wiring.report.warn(element, f"this plugin's {key}, {name!r}, is not a {tag}")
        return
    label = name if tag == "joint" else kind
    sensor = mark_like(add_element(owners[name], "sensor", name=label, type=kind), element)
    sensor.append(element)


def _convert_lidar(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    wiring.systems["Sensors"] = None
    sensor.set("type", "gpu_lidar")
    for ray in sensor.iterfind("ray"):
        ray.tag = "lidar"
    topic, frame = publish(sensor, link, plugin, wiring, "scan")
    if plugin is None:
        wiring.to_ros(topic, topic, *_SCAN, frame)
        if number_in(sensor, "lidar/scan/vertical/samples", 1) > 1:
            wiring.to_ros(f"{topic}/points", f"{topic}/points", *_CLOUD, frame)
        return
    set_noise(sensor, "lidar", plugin.number("gaussianNoise"))
    outputs = {"LaserScan": _SCAN, "Range": _RANGE}
    kinds = outputs.get(
        plugin.text("output_type").rpartition("/")[2], _LIDAR_PLUGINS[plugin.library]
    )
    wiring.to_ros(topic, f"{topic}/points" if kinds is _CLOUD else topic, *kinds, frame)


def _convert_imu(sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring) -> None:
    wiring.systems["Imu"] = None
    for old, new in (("rate", "angular_velocity"), ("accel", "linear_acceleration")):
        for values in sensor.findall(f"imu/noise/{old}"):  # Before SDF 1.6, one for all axes.
            for axis in "xyz":
                noise = ensure(sensor, f"imu/{new}/{axis}/noise")
                noise.set("type", "gaussian")
                noise.extend(deepcopy(value) for value in values)
        for axis in "xyz" if plugin else "":
            set_noise(sensor, f"imu/{new}/{axis}", plugin.number("gaussianNoise") if plugin else 0)
    remove_all(sensor, "imu/noise")
    topic, frame = publish(sensor, link, plugin, wiring, "imu")
    wiring.to_ros(topic, topic, "sensor_msgs/Imu", "IMU", frame)


def _convert_gps(sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring) -> None:
    wiring.systems["NavSat"] = None
    sensor.set("type", "navsat")
    for gps in sensor.iterfind("gps"):
        gps.tag = "navsat"
        # Classic's horizontal noise is in metres, and Harmonic adds it to the degrees.
        for value in gps.iterfind("position_sensing/horizontal/noise/*"):
            if value.tag in ("mean", "stddev", "bias_mean", "bias_stddev"):
                set_text(
                    gps,
                    f"position_sensing/horizontal/noise/{value.tag}",
                    number_in(value, ".", 0) / METRES_PER_DEGREE,
                )
    if plugin and plugin.text("referenceLatitude"):
        keys = ("referenceLatitude", "referenceLongitude", "referenceAltitude")
        latitude, longitude, altitude = map(plugin.number, keys)
        wiring.geodetic_origin = (latitude, longitude, altitude)
    topic, frame = publish(sensor, link, plugin, wiring, "fix")
    wiring.to_ros(topic, topic, "sensor_msgs/NavSatFix", "NavSat", frame)


def _convert_magnetometer(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    wiring.systems["Magnetometer"] = None
    ensure(sensor, "magnetometer")
    topic, frame = publish(sensor, link, plugin, wiring, "magnetic")
    wiring.to_ros(topic, topic, "sensor_msgs/MagneticField", "Magnetometer", frame)


def _convert_barometer(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    wiring.systems["AirPressure"] = None
    ensure(sensor, "air_pressure")
    if plugin:
        set_text(sensor, "air_pressure/reference_altitude", plugin.number("elevation"))
    topic = settle_topic(sensor, plugin, wiring, "pressure")  # The plugin's own were for heights.
    frame = settle_frame(sensor, plugin, wiring, link, pose_of(sensor))
    wiring.to_ros(topic, topic, "sensor_msgs/FluidPressure", "FluidPressure", frame)
