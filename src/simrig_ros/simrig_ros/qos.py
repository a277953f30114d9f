"""The quality-of-service profiles of simrig's topics. All outputs are reliable."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

STREAM = QoSProfile(depth=10)
"""Ordinary outputs."""

NEWEST = QoSProfile(depth=1)
"""Images, and whatever else is worthless once there is a newer one."""

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""State that a late subscriber must still get, such as `/robot_description`."""

COMMANDS = QoSProfile(depth=100)
"""Inputs of which none may be lost."""

ANY_PUBLISHER = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Inputs that must match best-effort publishers too."""
