"""A Gazebo camera's frames, each with the calibration that Gazebo gives for it."""

from collections.abc import Callable
from typing import Any

from sensor_msgs.msg import CameraInfo

from simrig_gazebo.bindings import message_type
from simrig_gazebo.bridge.converters import find_converter
from simrig_gazebo.bridge.rules import ros_frame
from simrig_gazebo.noise import SensorNoise
from simrig_gazebo.pixel_formats import Frame, frame_of_gz_image
from simrig_gazebo.subscription import Subscription, close_all, listen_all


class CameraFeed:
    """Hands over the newest frame, in a thread of its own. It is silent until `listen`."""

    def __init__(
        self,
        image_topic: str,
        info_topic: str,
        on_frame: Callable[[Frame, CameraInfo | None], None],
        on_error: Callable[[Exception], None],
        depth_noise: SensorNoise | None = None,
        *,
        needs_info: bool = True,
    ) -> None:
        """Prepare to call `on_frame`, whose calibration is None until Gazebo has sent one.

        `needs_info` says that a frame without it would be worse than no frame.
        """
        self._on_frame, self._depth_noise = on_frame, depth_noise
        self._image_class = message_type("Image")
        self._info_converter = find_converter("sensor_msgs/msg/CameraInfo", "gz.msgs.CameraInfo")
        # By frame name, since cameras whose topics sit side by side share one info topic.
        self._infos: dict[str, CameraInfo] = {}
        infos = Subscription(info_topic, self._info_converter.gz_class, self._take_info, on_error)
        images = Subscription(
            image_topic, self._image_class, self._take_image, on_error, newest_only=True
        )
        # Gazebo may render between two subscriptions, and spends the sample on the first alone.
        # In a pause there is no other sample.
        self._subscriptions = (infos, images) if needs_info else (images, infos)

    def listen(self, wanted: bool) -> None:
        """Start or stop the feed, and with it Gazebo's rendering for this camera."""
        listen_all(self._subscriptions if wanted else reversed(self._subscriptions), wanted)

    def close(self) -> None:
        """Stop for good."""
        close_all(self._subscriptions)

    def _take_info(self, data: bytes) -> None:
        # A camera's calibration never changes, and converting it costs more than parsing it.
        frame_id = _frame_id(self._info_converter.gz_class.FromString(data).header)
        if frame_id not in self._infos:
            self._infos = self._infos | {frame_id: self._info_converter.to_ros(data)}

    def _take_image(self, data: bytes) -> None:
        image = self._image_class.FromString(data)
        if self._depth_noise:
            self._depth_noise.add_to(image)
        frame = frame_of_gz_image(image, _frame_id(image.header))
        infos = self._infos
        # Not every kind of camera names the same frame in both of its messages.
        only_info = next(iter(infos.values())) if len(infos) == 1 else None
        info = infos.get(frame.frame_id, only_info)
        fits = info is not None and (info.width, info.height) == (frame.width, frame.height)
        self._on_frame(frame, info if fits else None)


def _frame_id(header: Any) -> str:
    names = (entry.value[0] for entry in header.data if entry.key == "frame_id" and entry.value)
    return ros_frame(next(names, ""))
