"""Turns a sensor's Gazebo messages into numpy, with the noise and the lens that ROS sees too."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simrig_camera.optics import Optics
from simrig_gazebo.bindings import message_type
from simrig_gazebo.contacts import Contact, contacts_in
from simrig_gazebo.noise import SensorNoise
from simrig_gazebo.pixel_formats import Frame, frame_of_gz_image
from simrig_gazebo.stamps import stamp_ns

_IMU = [
    ("orientation", float, 4),
    ("angular_velocity", float, 3),
    ("linear_acceleration", float, 3),
]
_FIX = [("latitude", float), ("longitude", float), ("altitude", float), ("velocity", float, 3)]
_RGBD = [("colour", np.uint8, 3), ("depth", np.float32)]
_WRENCH = [("force", float, 3), ("torque", float, 3)]
_CONTACT_VECTORS = [(name, float, 3) for name in ("position", "normal", "force")]
_MESSAGES = {
    "lidar": ("LaserScan", "laserscan"),
    "imu": ("IMU",),
    "gps": ("NavSat", "navsat"),
    "force_torque": ("Wrench",),
    "contact": ("Contacts",),
    "magnetometer": ("Magnetometer",),
    "barometer": ("FluidPressure",),
    "water_depth": ("Double",),
}


class Decoder:
    """For one sensor, as `simrig_bringup.phases.sensors` describes it."""

    def __init__(self, spec: Mapping[str, Any], newest_on: Callable[[str], bytes | None]) -> None:
        """`newest_on` gives the last message of a topic, if it has had one."""
        self._kind, self._newest_on = spec["kind"], newest_on
        self._class = message_type(*_MESSAGES.get(self._kind, ("Image",)))
        self._noise = {topic: SensorNoise(settings) for topic, settings in spec["noise"].items()}
        self.topics: list[str] = list(spec["topics"])
        """Those whose messages make one sample."""
        self.info_topic = ""
        if spec["optics"]:
            self._optics, self.info_topic = Optics(**spec["optics"]), self.topics.pop()

    def parse(self, serialized: bytes) -> tuple[int, Any]:
        """Return a message's stamp in nanoseconds, and the message."""
        message = self._class.FromString(serialized)
        return stamp_ns(message), message

    def data(self, messages: Sequence[Any]) -> NDArray[Any]:
        """Return the data of a sample, given a newly parsed message from each topic."""
        for topic, message in zip(self.topics, messages, strict=True):
            if topic in self._noise:
                self._noise[topic].add_to(message)
        first = messages[0]
        if self._kind == "imu":
            vectors = _xyz(first.angular_velocity), _xyz(first.linear_acceleration)
            return _record(_IMU, (*_xyz(first.orientation), first.orientation.w), *vectors)
        if self._kind == "gps":
            velocity = first.velocity_east, first.velocity_north, first.velocity_up
            return _record(_FIX, first.latitude_deg, first.longitude_deg, first.altitude, velocity)
        if self._kind == "force_torque":
            return _record(_WRENCH, _xyz(first.force), _xyz(first.torque))
        if self._kind == "contact":
            return _contacts(first)
        if self._kind == "magnetometer":
            return np.array(_xyz(first.field_tesla))
        if self._kind == "barometer":
            return np.array(first.pressure)
        if self._kind == "water_depth":
            return np.array(first.data)
        if self._kind == "lidar":
            shape = _shape_of(first)
            return np.array(first.ranges)[: np.prod(shape)].reshape(shape)
        pixels = _pixels(self._developed(frame_of_gz_image(first)))
        if self._kind != "rgbd":
            return pixels.copy()
        both = np.recarray(pixels.shape[:2], _RGBD)
        both["colour"], both["depth"] = pixels, _pixels(frame_of_gz_image(messages[1]))
        return both

    @property
    def matrices(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]] | None:
        """A camera's K, D and P, once it has decoded a frame."""
        if (found := self._optics.calibration) is None:
            return None
        return np.reshape(found.k, (3, 3)), np.array(found.d), np.reshape(found.p, (3, 4))

    def directions(self, scan: Any) -> NDArray[Any]:
        """Return a unit vector for each of a scan's ranges."""
        if noise := self._noise.get(self.topics[0]):
            noise.add_to(scan)  # A cone's rays become one.
        azimuth, elevation = np.meshgrid(
            np.linspace(scan.angle_min, scan.angle_max, scan.count),
            np.linspace(scan.vertical_angle_min, scan.vertical_angle_max, scan.vertical_count),
        )
        level = np.cos(elevation)
        rays = np.dstack((level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)))
        return rays.reshape(*_shape_of(scan), 3)

    def _developed(self, frame: Frame) -> Frame:
        # Gazebo sends the calibration just before each frame.
        if self._optics.calibration is None and (data := self._newest_on(self.info_topic)):
            info = message_type("CameraInfo").FromString(data)
            self._optics.calibrate(info.intrinsics.k, info.distortion.k, info.projection.p, frame)
        return self._optics.develop(frame)


def _xyz(vector: Any) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def _record(fields: Sequence[Any], *values: Any) -> NDArray[Any]:
    record: NDArray[Any] = np.rec.array([values], list(fields))[0]
    return record


def _contacts(message: Any) -> NDArray[Any]:
    points = list(contacts_in(message))
    text = f"U{max((len(name) for point in points for name in point[:3]), default=1)}"
    names = [(name, text) for name in Contact._fields[:3]]
    fields: list[Any] = [*names, *_CONTACT_VECTORS, ("depth", float)]
    return np.array(list(map(tuple, points)), fields).view(np.recarray)


def _shape_of(scan: Any) -> tuple[int, ...]:
    return (scan.vertical_count, scan.count) if scan.vertical_count > 1 else (scan.count,)


def _pixels(frame: Frame) -> NDArray[Any]:
    channels = frame.pixel_format.channels
    shape = (frame.height, frame.width, channels) if channels > 1 else (frame.height, frame.width)
    return np.frombuffer(frame.data, frame.pixel_format.dtype).reshape(shape)
