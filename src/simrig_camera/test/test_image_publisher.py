from unittest import mock

from sensor_msgs.msg import CompressedImage, Image

from simrig_camera import pixels
from simrig_camera.image_publisher import ImagePublisher
from simrig_core.waiting import wait_until
from simrig_gazebo.pixel_formats import Frame, format_of_encoding
from simrig_ros.client import Client
from simrig_ros.domains import private_domain

FRAME = Frame(3_000_000_004, "eye", 8, 8, format_of_encoding("rgb8"), bytes(192))


def test_a_jpeg_is_made_only_while_someone_listens():
    with (
        private_domain() as domain_id,
        Client(domain_id) as ros,
        mock.patch.object(pixels, "to_jpeg", wraps=pixels.to_jpeg) as to_jpeg,
    ):
        publisher = ImagePublisher(ros.node, "/image")

        def publish_to(topic, kind):
            with ros.listen(topic, kind) as listener:
                wait_until(lambda: publisher.has_listeners, "the listener")
                publisher.publish(FRAME)
                message = listener.latest()
            wait_until(lambda: not publisher.has_listeners, "the listener to leave")
            return message

        image = publish_to("/image", Image)
        assert to_jpeg.call_count == 0
        assert publish_to("/image/compressed", CompressedImage).header == image.header
        publish_to("/image", Image)
        assert to_jpeg.call_count == 1
