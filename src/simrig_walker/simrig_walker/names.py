"""The names that the walker's model, system, node and keys agree on."""

MODEL = "walker"
"""The name of a walker that is given none."""

TORSO = "base_link"
FOOT = "foot"
HINGE = "hinge"
SYSTEM_KIND = "drive"


def command_topic(model: str) -> str:
    """Return where a walker takes its Twist."""
    return f"/{model}/cmd_vel"


def odometry_topic(model: str) -> str:
    """Return where a walker tells its pose."""
    return f"/{model}/odom"
