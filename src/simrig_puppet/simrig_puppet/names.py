"""A puppet's topics and services: those of the Roboy project, and plain ones beside them."""

from rclpy.node import Node

from simrig_ros.node import parameter


class Names:
    """Gives each name's spellings, relative to the node's namespace."""

    def __init__(self, node: Node) -> None:
        self._has_plain = parameter(node, "plain_names", True, "offer `hold` beside `roboy/hold`")
        # There, a client of the Roboy project's finds the names that it knows, with one `roboy`.
        self._is_roboy = node.get_namespace() == "/roboy"

    def __call__(self, roboys: str, plain: str = "") -> list[str]:
        """Return the spellings of what the Roboy project calls `/roboy/` and `roboys`."""
        short = [plain, roboys if self._is_roboy else ""] if self._has_plain else []
        return list(dict.fromkeys(filter(None, (f"roboy/{roboys}", *short))))
