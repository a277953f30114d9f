"""The relay's CPU time for a frame, beside a bare Gazebo subscription with a bare rclpy publish.

Both carry the same frames of Roboy's camera at the same time, each to one listener.
"""

import array
import sys
from typing import Any

import numpy as np
import rclpy
from sensor_msgs.msg import CompressedImage, Image

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.dds import make_room_for_large_messages
from simrig_tests.benchmark import compare, cpu_seconds
from simrig_tests.run import Program, Run

ROUNDS, FRAMES = 3, 80
RELAYED, BARE = "/roboy/camera/image_raw", "/bare/image_raw"


def relay_barely() -> None:
    """Copy each frame into an Image: no camera_info, no stamp, no checks."""
    from simrig_gazebo.bindings import message_type, transport

    make_room_for_large_messages()
    rclpy.init()
    node = rclpy.create_node("bare")
    publisher = node.create_publisher(Image, BARE, qos.NEWEST)

    def publish(frame: Image) -> None:
        image = Image(width=frame.width, height=frame.height, step=frame.step, encoding="rgb8")
        image.data = array.array("B", frame.data)
        publisher.publish(image)

    gz_node = transport.Node()
    gz_node.subscribe(message_type("Image"), "/roboy/camera/image", publish)
    rclpy.spin(node)


def cpu_per_frame(run: Run, *sources: tuple[int, str, type]) -> Any:
    """Return the milliseconds that each (process id, topic, type) spends on a frame, by round."""
    listeners = [run.ros.listen(topic, kind, qos.NEWEST) for _, topic, kind in sources]
    wait_until(lambda: all(listener.count > 10 for listener in listeners), "the first frames")

    def totals() -> list[tuple[float, int]]:
        return [(cpu_seconds(s[0]), each.count) for s, each in zip(sources, listeners, strict=True)]

    def one_round() -> Any:
        before = totals()
        wait_until(lambda: listeners[0].count > before[0][1] + FRAMES, "the frames", timeout=300)
        seconds, frames = np.subtract(totals(), before).T
        return 1000 * seconds / frames

    return np.transpose([one_round() for _ in range(ROUNDS)])


def main() -> int:
    """Measure, and return 0 if the target is met."""
    with Run("roboy", camera_rate=25) as run:
        # The whole host counts, with the bridge and the state publisher that are in it.
        relay = run.host_of("camera_relay").pid
        with Program(sys.executable, __file__, "--bare", env=run.env) as bare:
            ours, baseline = cpu_per_frame(
                run, (relay, RELAYED, Image), (bare.process.pid, BARE, Image)
            )
            bare.process.kill()
        (with_jpeg,) = cpu_per_frame(run, (relay, f"{RELAYED}/compressed", CompressedImage))
    is_met = compare("relay CPU for a frame", ours, baseline, "ms", at_most=1.5)
    compare("the same, with a JPEG listener too", with_jpeg, baseline, "ms")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(relay_barely() if "--bare" in sys.argv else main())
