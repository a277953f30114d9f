"""An image topic and its `/compressed` twin, each served only while someone listens."""

from collections.abc import Callable

from builtin_interfaces.msg import Time
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from simrig_camera.topics import compressed_beside
from simrig_core.errors import InputError
from simrig_gazebo.pixel_formats import Frame
from simrig_ros import qos
from simrig_ros.cdr import Writer
from simrig_ros.node import parameter


def header_of(frame: Frame) -> Header:
    """Return the header of the frame's messages."""
    sec, nanosec = divmod(frame.stamp_ns, 1_000_000_000)
    return Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame.frame_id)


def image_cdr(frame: Frame) -> bytes:
    """Return the frame as a serialized Image, which spares rclpy several copies of the pixels."""
    image = Writer()
    image.header(frame.stamp_ns, frame.frame_id)
    image.numbers("I", frame.height, frame.width)
    image.string(frame.pixel_format.encoding)
    image.numbers("B", 0)  # is_bigendian
    image.numbers("I", frame.step)
    return image.finish_with(frame.data)


class ImagePublisher:
    """Publishes frames, plain and as JPEG. It declares the node's parameter `jpeg_quality`."""

    def __init__(
        self, node: Node, topic: str, on_listeners: Callable[[object], None] | None = None
    ) -> None:
        """Advertise both topics. `on_listeners` is called when a subscriber comes or goes."""
        self._quality = parameter(node, "jpeg_quality", 80, "From 1 to 100.")
        if not 1 <= self._quality <= 100:
            raise InputError(f"parameter jpeg_quality must be 1 to 100, not {self._quality}")
        events = PublisherEventCallbacks(matched=on_listeners)
        self._plain = node.create_publisher(Image, topic, qos.NEWEST, event_callbacks=events)
        self._compressed = node.create_publisher(
            CompressedImage,
            compressed_beside(self._plain.topic_name),
            qos.NEWEST,
            event_callbacks=events,
        )

    @property
    def has_listeners(self) -> bool:
        """Whether either topic has a subscriber."""
        return any(topic.get_subscription_count() for topic in (self._plain, self._compressed))

    def publish(self, frame: Frame) -> None:
        """Send the frame in each form that is wanted."""
        if self._plain.get_subscription_count():
            self._plain.publish(image_cdr(frame))
        if self._compressed.get_subscription_count():
            from simrig_camera.pixels import to_jpeg

            wording, data = to_jpeg(frame, self._quality)
            message = CompressedImage(header=header_of(frame), format=wording)
            message.data.frombytes(data)
            self._compressed.publish(message)
