"""Names as ROS accepts them."""

import re


def ros_name(name: str) -> str:
    """Return the name as one part of a topic: what ROS forbids, such as a space, becomes `_`."""
    token = re.sub(r"[^A-Za-z0-9]+", "_", name)
    return token if re.match(r"[A-Za-z_]", token) else f"_{token}"
