"""A model's sensors: Harmonic's types for Classic's, and a ROS topic and TF frame for each."""

from copy import deepcopy

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_description.classic.cameras import CAMERA_PLUGINS, CAMERA_TYPES, convert_camera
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
    text_in,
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
}
# These plugins of a model did a sensor's work themselves.
_TYPE_OF_PLUGIN = {
    "gazebo_ros_imu": "imu",
    "hector_gazebo_ros_imu": "imu",
    "hector_gazebo_ros_gps": "navsat",
}


def convert_sensors(wiring: Wiring) -> None:
    """Convert every sensor of a flat model, and take away the Classic plugins that served them."""
    for element in wiring.model.findall("plugin"):
        if kind := _TYPE_OF_PLUGIN.get(library_of(element)):
            _add_sensor_for(element, kind, wiring)
    for owner in wiring.model.iterchildren("link", "joint"):
        names: set[str] = set()
        for sensor in owner.findall("sensor"):
            sensor.set("name", unused_name(attribute(sensor), names))
            names.add(attribute(sensor))
            _convert(sensor, attribute(owner), wiring)


def _convert(sensor: Element, link: str, wiring: Wiring) -> None:
    kind = attribute(sensor, "type")
    if kind not in _PLUGINS_OF_TYPE:
        wiring.report.warn(sensor, f"the {kind} sensor {attribute(sensor)!r} is not bridged to ROS")
        return
    known = [e for e in sensor.iterfind("plugin") if library_of(e) in _PLUGINS_OF_TYPE[kind]]
    plugin = ClassicPlugin(known[0]) if known else None
    if plugin:
        remove(plugin.element)
        plugin.text("bodyName")  # It has placed the sensor, so the report must not call it unused.
    cameras, entries = len(wiring.cameras), len(wiring.bridge)
    if kind in CAMERA_TYPES:
        convert_camera(sensor, link, plugin, wiring)
    elif kind in _LIDAR_TYPES:
        _convert_lidar(sensor, link, plugin, wiring)
    elif kind == "imu":
        _convert_imu(sensor, link, plugin, wiring)
    else:
        _convert_gps(sensor, link, plugin, wiring)
    if plugin:
        topics = [camera.image_topic for camera in wiring.cameras[cameras:]]
        topics += [entry.ros_topic for entry in wiring.bridge[entries:]]
        wiring.report.converted(plugin.element, f"publishes {', '.join(topics)}", plugin.unread())


def _add_sensor_for(element: Element, kind: str, wiring: Wiring) -> None:
    links = by_name(wiring.model, "link")
    name = text_in(element, "bodyName") or wiring.main_link
    if name not in links:
        wiring.report.warn(element, f"this plugin's bodyName, {name!r}, is not a link")
        return
    sensor = mark_like(add_element(links[name], "sensor", name=kind, type=kind), element)
    sensor.append(element)


def _publish(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring, ros1_topic: str
) -> tuple[str, str]:
    """Settle a sensor's topic, frame and rate. Return the first two."""
    topic = text_in(sensor, "topic") or text_in(sensor, "imu/topic")
    topic = topic.replace("__default_topic__", "") or wiring.default_topic(attribute(sensor))
    frame = text_in(sensor, "gz_frame_id") or text_in(sensor, "ignition_frame_id")
    if plugin:
        topic = plugin.topic(
            plugin.text("topicName", default=ros1_topic if plugin.is_ros1 else "~/out")
        )
        frame = plugin.text("frameName", "frameId")
        rates = (plugin.number("updateRate", "updateRateHZ"), number_in(sensor, "update_rate", 0))
        set_text(sensor, "update_rate", min((rate for rate in rates if rate > 0), default=0))
    pose = pose_of(sensor)
    if frame or pose == Transform():
        frame = wiring.frame(frame or link, link, pose)
    else:
        frame = wiring.new_frame(f"{attribute(sensor)}_frame", link, pose)
    topic = wiring.claim(wiring.topic(topic), sensor)
    for path in ("imu/topic", "ignition_frame_id", "gz_frame_id"):
        remove_all(sensor, path)
    set_text(sensor, "topic", topic)
    return topic, frame


def _set_noise(parent: Element, path: str, deviation: float) -> None:
    if deviation and parent.find(f"{path}/noise") is None:
        noise = ensure(parent, f"{path}/noise")
        set_text(noise, "stddev", deviation)
        if path == "lidar":
            set_text(noise, "type", "gaussian")
        else:
            noise.set("type", "gaussian")


def _convert_lidar(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    wiring.systems["Sensors"] = None
    sensor.set("type", "gpu_lidar")
    for ray in sensor.iterfind("ray"):
        ray.tag = "lidar"
    topic, frame = _publish(sensor, link, plugin, wiring, "scan")
    if plugin is None:
        wiring.to_ros(topic, topic, *_SCAN, frame)
        if number_in(sensor, "lidar/scan/vertical/samples", 1) > 1:
            wiring.to_ros(f"{topic}/points", f"{topic}/points", *_CLOUD, frame)
        return
    _set_noise(sensor, "lidar", plugin.number("gaussianNoise"))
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
            _set_noise(sensor, f"imu/{new}/{axis}", plugin.number("gaussianNoise") if plugin else 0)
    remove_all(sensor, "imu/noise")
    topic, frame = _publish(sensor, link, plugin, wiring, "imu")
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
    topic, frame = _publish(sensor, link, plugin, wiring, "fix")
    wiring.to_ros(topic, topic, "sensor_msgs/NavSatFix", "NavSat", frame)
