"""The names that the walker's model, system, node and keys agree on."""

MODEL = "walker"
TORSO = "base_link"
FOOT = "foot"
HINGE = "hinge"
SYSTEM_KIND = "drive"

COMMAND_TOPIC = "/walker/cmd_vel"
ODOMETRY_TOPIC = "/walker/odom"
JOINT_STATES_TOPIC = "/joint_states"
