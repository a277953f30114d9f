"""The topics and services that recording and replay treat apart from the rest."""

RECORD_SERVICE = "/sim/record"
RECORDING_TOPIC = "/sim/recording"
"""The recorder's state, for the viewer."""
RESET_TOPIC = "/recording/reset"
"""Only in a file: at each reset, the time that is added to the stamps from there on."""

CLOCK_TOPIC = "/clock"
SCENARIO_TOPIC = "/sim/scenario"
PAUSED_TOPIC = "/sim/paused"
WORLD_FRAME = "world"

REPLAY_TOPICS = {
    "position_topic": "/replay/position",
    "seek_topic": "/replay/seek",
    "speed_topic": "/replay/speed",
    "set_speed_topic": "/replay/set_speed",
}

TF = "tf2_msgs/msg/TFMessage"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
JOINT_STATE = "sensor_msgs/msg/JointState"
MARKERS = "visualization_msgs/msg/MarkerArray"
SEA_STATE = "simrig_msgs/msg/SeaState"
STRING = "std_msgs/msg/String"

SECOND = 1_000_000_000
"""Times are in nanoseconds."""


def is_hidden(topic: str) -> bool:
    """Whether a topic is a part of an action or a service, or only concerns live nodes."""
    return "/_" in topic or topic == "/parameter_events"
