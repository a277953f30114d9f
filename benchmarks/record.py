"""What recording costs a dancing Roboy whose camera is watched at 25 Hz, and what it misses."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from mcap.reader import make_reader
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage, JointState
from std_srvs.srv import SetBool, Trigger
from tf2_msgs.msg import TFMessage

from simrig_record.writing.stamps import first_stamp
from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.run import Run

ROUNDS, SECONDS = 15, 3.0
FRAMES = "/roboy/camera/image_raw/compressed"
COUNTED = {FRAMES: CompressedImage, "/joint_states": JointState, "/tf": TFMessage}
FRAME_NS = 40_000_000


def speed(run: Run, *, records: bool) -> float:
    """Return the real-time factor, with every topic recorded or none."""
    if records:
        run.ros.call("/sim/record", SetBool, data=True)
    time.sleep(1.0)  # The recorder subscribes, and what is lazy wakes up.
    run.ros.call("/dance/start", Trigger)  # What the camera sees sets the cost of a frame.
    factor: float = real_time_factor(run, SECONDS)
    if records:
        run.ros.call("/sim/record", SetBool, data=False)
    return factor


def identity(topic: str, data: bytes) -> tuple[str, int | None, int]:
    """Tell messages apart. Between two processes, DDS pads them to a multiple of four bytes."""
    return topic, first_stamp(data, COUNTED[topic]), -(-len(data) // 4)


def completeness(run: Run) -> list[bool]:
    """Compare a recording with what another subscriber hears, and with the frames that are due."""
    file = run.ros.call("/sim/record", SetBool, data=True).message
    time.sleep(1.0)
    heard: dict[str, list[bytes]] = {topic: [] for topic in COUNTED}
    subscriptions = [
        run.ros.node.create_subscription(
            kind, topic, heard[topic].append, QoSProfile(depth=1000), raw=True
        )
        for topic, kind in COUNTED.items()
    ]
    run.wait_sim(10)
    for subscription in subscriptions:
        run.ros.node.destroy_subscription(subscription)
    run.wait_sim(0.5)
    run.ros.call("/sim/record", SetBool, data=False)
    with open(file, "rb") as opened:
        messages = make_reader(opened).iter_messages([*COUNTED])
        kept = {identity(channel.topic, message.data) for _, channel, message in messages}
    stamps = {stamp for topic, stamp, _ in kept if topic == FRAMES}
    due = (max(stamps) - min(stamps)) // FRAME_NS + 1
    return [
        compare("frames in the file, against those due", len(stamps), due, "", at_least=1),
        *(
            compare(
                f"{topic} in the file, against those heard",
                sum(identity(topic, d) in kept for d in sent),
                len(sent),
                "",
                at_least=1,
            )
            for topic, sent in heard.items()
        ),
    ]


def main() -> int:
    """Switch the recorder on and off in one run, which has no speed limit."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = {"dance": "roboy", "camera_rate": 25, "real_time_factor": 0}
        with Run("roboy", record_folder=Path(folder), **arguments) as run:
            # Gazebo renders only for a listener, and that is no cost of recording.
            run.ros.node.create_subscription(CompressedImage, FRAMES, lambda _: None, 1, raw=True)
            on, off = taking_turns(ROUNDS, *(partial(speed, run, records=r) for r in (True, False)))
            results = [
                compare("recorded, against not", on, off, "times real time", at_least=0.9),
                *completeness(run),
            ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
