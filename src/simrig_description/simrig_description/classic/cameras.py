"""Cameras of every kind, with the topics and calibration that their Classic plugins gave."""

import math
from copy import deepcopy
from dataclasses import replace

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.classic.settings import ClassicPlugin
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    error_at,
    number_in,
    pose_of,
    remove,
    remove_all,
    set_pose,
    set_text,
    text_in,
    unused_name,
)
from simrig_description.model.wiring import Camera, Wiring

CAMERA_TYPES = (
    "camera",
    "multicamera",
    "wideanglecamera",
    "wide_angle_camera",
    "depth",
    "depth_camera",
    "rgbd",
    "rgbd_camera",
    "thermal",
    "thermal_camera",
)
CAMERA_PLUGINS = (
    "gazebo_ros_camera",
    "gazebo_ros_multicamera",
    "gazebo_ros_depth_camera",
    "gazebo_ros_openni_kinect",
)
_OPTICAL = Transform.from_xyz_rpy((0, 0, 0), (-math.pi / 2, 0, -math.pi / 2))
_MOST_SKEW = math.radians(2)
"""Of an optical frame. Files write 1.57 for a right angle, and a calibration may turn it a bit."""
_DISTORTION = {"k1": "K1", "k2": "K2", "k3": "K3", "p1": "T1", "p2": "T2"}
_CLASSIC_COLOR_FORMATS = ("B8G8R8", "BGR_INT8", "R16G16B16")


def convert_camera(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    """Convert a camera sensor in place. A Classic multicamera becomes one sensor for each eye."""
    wiring.systems["Sensors"] = None
    if sensor.get("type") != "multicamera":
        _convert_one(sensor, link, plugin, wiring, eye="")
        return
    for index, camera in enumerate(sensor.findall("camera")):
        eye = camera.get("name") or f"camera{index}"
        single = deepcopy(sensor)
        remove_all(single, "camera")
        remove_all(single, "topic")
        single.append(camera)
        single.attrib.update({"name": f"{attribute(sensor)}_{eye}", "type": "camera"})
        sensor.addprevious(single)
        _convert_one(single, link, plugin, wiring, eye)
    remove(sensor)


def _convert_one(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring, eye: str
) -> None:
    camera = ensure(sensor, "camera")
    set_pose(sensor, pose_of(sensor) @ pose_of(camera))
    remove_all(camera, "pose")
    if (pixels := text_in(camera, "image/format")) in _CLASSIC_COLOR_FORMATS:
        wiring.report.note(camera, f"Harmonic renders no {pixels}; the images are rgb8")
        set_text(camera, "image/format", "R8G8B8")
    if plugin and sensor.get("type") == "depth":  # In Classic it gave a colour image too.
        sensor.set("type", "rgbd_camera")
    has_both = sensor.get("type") in ("rgbd", "rgbd_camera")

    image_topic, info_topic = _ros_topics(sensor, plugin, wiring, eye)
    own_topic = text_in(sensor, "topic")
    gz_topic = wiring.topic(own_topic) if own_topic and not plugin else image_topic
    gz_info_topic = wiring.topic(text_in(camera, "camera_info_topic") or info_topic)
    # Two cameras on one of Gazebo's topics would get each other's messages.
    taken = {t for each in wiring.cameras for t in (each.gz_image_topic, each.gz_info_topic)}
    if (f"{gz_topic}/image" if has_both else gz_topic) in taken:
        gz_topic = image_topic
    gz_info_topic = unused_name(gz_info_topic, taken)
    if has_both:
        gz_info_topic = f"{gz_topic}/camera_info"
    frame = _optical_frame(sensor, link, plugin, wiring)
    set_text(sensor, "topic", gz_topic)
    set_text(camera, "camera_info_topic", gz_info_topic)
    set_text(camera, "optical_frame_id", frame)

    max_rate = baseline = 0.0
    if plugin:
        max_rate, baseline = plugin.number("updateRate"), plugin.number("hackBaseline")
        if max_rate < 0:
            raise error_at(plugin.element, f"updateRate must be 0 or more, not {max_rate:g}")
        if max_rate:  # Spares Gazebo the frames that the plugin threw away.
            set_text(
                sensor,
                "update_rate",
                min(max_rate, number_in(sensor, "update_rate", 0) or max_rate),
            )
        if "left" in eye:
            baseline = 0.0
        _calibrate(sensor, plugin, baseline)
    gz_image_topic = f"{gz_topic}/image" if has_both else gz_topic
    wiring.cameras.append(
        Camera(
            attribute(sensor),
            gz_image_topic,
            gz_info_topic,
            image_topic,
            info_topic,
            frame,
            max_rate,
            baseline,
        )
    )
    if has_both or sensor.get("type") in ("depth", "depth_camera"):
        _bridge_depth(sensor, link, plugin, wiring, has_both)


def _folder(sensor: Element, plugin: ClassicPlugin) -> str:
    return plugin.text("cameraName", default="" if plugin.is_ros1 else attribute(sensor))


def _ros_topics(
    sensor: Element, plugin: ClassicPlugin | None, wiring: Wiring, eye: str
) -> tuple[str, str]:
    if plugin:
        folder = f"{_folder(sensor, plugin)}/{eye}" if eye else _folder(sensor, plugin)
        image = plugin.topic(plugin.text("imageTopicName", default="image_raw"), folder)
        info = plugin.topic(plugin.text("cameraInfoTopicName", default="camera_info"), folder)
    else:
        own = text_in(sensor, "topic") or wiring.default_topic(attribute(sensor))
        folder = own.rstrip("/").removesuffix("/image_raw").removesuffix("/image")
        image = f"{folder}/image_raw"
        info = text_in(sensor, "camera/camera_info_topic") or f"{folder}/camera_info"
    return wiring.claim(wiring.topic(image), sensor), wiring.claim(wiring.topic(info), sensor)


def _optical_frame(sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring) -> str:
    """Return the frame that the file names. If that is no optical frame, one is made."""
    pose = pose_of(sensor) @ _OPTICAL
    name = plugin.text("frameName") if plugin else ""
    name = name or text_in(sensor, "camera/optical_frame_id") or text_in(sensor, "gz_frame_id")
    remove_all(sensor, "gz_frame_id")
    named = wiring.frame(name, link, pose) if name else ""
    if named and _has_axes_of(named.removeprefix(wiring.frame_prefix), link, pose, wiring):
        return named
    made = wiring.new_frame(f"{attribute(sensor)}_optical_frame", link, pose)
    if named:
        problem = f"frame {named!r} does not have z along this camera's view and x to its right"
        wiring.report.warn(sensor, f"{problem}; its images are in {made!r}")
    return made


def _has_axes_of(frame: str, link: str, pose: Transform, wiring: Wiring) -> bool:
    """Whether a frame that TF has is turned as a pose in a link is, with the joints at zero."""
    links = by_name(wiring.model, "link")
    if weld := wiring.frames.get(frame):
        actual = pose_of(links[weld.parent]) @ weld.parent_from_joint
    elif frame in links:
        actual = pose_of(links[frame])
    else:
        return False
    cosine = ((pose_of(links[link]) @ pose).inverse() @ actual).rotation[3]
    return abs(cosine) > math.cos(_MOST_SKEW / 2)


def _calibrate(sensor: Element, plugin: ClassicPlugin, baseline: float) -> None:
    """Write what the plugin put in camera_info into the sensor, so that the picture obeys it."""
    camera = ensure(sensor, "camera")
    for name, key in _DISTORTION.items():
        if value := plugin.number(f"distortion{key}"):
            set_text(camera, f"distortion/{name}", value)
    width, height = number_in(camera, "image/width", 320), number_in(camera, "image/height", 240)
    field_of_view = number_in(camera, "horizontal_fov", 1.047)
    if sensor.get("type") != "camera" or camera.find("lens/intrinsics") is not None:
        return
    if not 0 < field_of_view < math.pi:
        raise error_at(camera, f"horizontal_fov must be between 0 and pi, not {field_of_view:g}")
    focal_length = plugin.number("focalLength") or width / (2 * math.tan(field_of_view / 2))
    # Gazebo counts from the corner of the first pixel, and ROS from its centre.
    cx = (plugin.number("Cx") or (width + 1) / 2) + 0.5
    cy = (plugin.number("Cy") or (height + 1) / 2) + 0.5
    for name, value in (("fx", focal_length), ("fy", focal_length), ("cx", cx), ("cy", cy)):
        set_text(camera, f"lens/intrinsics/{name}", value)
        set_text(camera, f"lens/projection/p_{name}", value)
    set_text(camera, "lens/projection/tx", -focal_length * baseline)


def _bridge_depth(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring, has_both: bool
) -> None:
    camera, gz_topic = wiring.cameras[-1], text_in(sensor, "topic")

    def ros_topic(key: str, name: str) -> str:
        if plugin:
            return wiring.topic(
                plugin.topic(plugin.text(key, default=name), _folder(sensor, plugin))
            )
        return f"{camera.image_topic.rpartition('/')[0]}/{name}"

    # Harmonic's points are x-forward, whatever frame their header names.
    frame = wiring.new_frame(f"{attribute(sensor)}_frame", link, pose_of(sensor))
    points = ros_topic("pointCloudTopicName", "points")
    wiring.to_ros(
        points, f"{gz_topic}/points", "sensor_msgs/PointCloud2", "PointCloudPacked", frame
    )
    if has_both:
        depth = ros_topic("depthImageTopicName", "depth/image_raw")
        info = ros_topic("depthImageCameraInfoTopicName", "depth/camera_info")
        wiring.to_ros(depth, f"{gz_topic}/depth_image", "sensor_msgs/Image", "Image", camera.frame)
        if info != camera.info_topic:
            wiring.cameras[-1] = replace(camera, depth_info_topic=info)
