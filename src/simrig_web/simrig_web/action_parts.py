"""The three services and two topics that make up a ROS action, and the actions in the graph.

The server speaks to these parts itself. rclpy's action classes would change their state on the
executor's thread, are not safe to make or destroy on another, and never notice a server's end.
"""

from typing import NamedTuple

from rclpy.action import get_action_server_names_and_types_by_node

from simrig_web.access import Access
from simrig_web.graph import Graph

_INFIX = "/_action/"


class ActionParts(NamedTuple):
    """The full names of one action's parts."""

    send_goal: str
    cancel_goal: str
    get_result: str
    feedback: str
    status: str

    @classmethod
    def of(cls, action: str) -> "ActionParts":
        """Return those of the action with this full name."""
        return cls(*(action + _INFIX + part for part in cls._fields))

    def refusal(self, access: Access) -> str:
        """Return why clients may not use the action, or nothing if every part is allowed."""
        services = (self.send_goal, self.cancel_goal, self.get_result)
        topics = (self.feedback, self.status)
        for allowed, names in ((access.services, services), (access.topics, topics)):
            for name in names:
                if name not in allowed:
                    return f"{name} is not in the server's {allowed.argument}"
        return ""


def is_action_part(name: str) -> bool:
    """Whether a topic or service belongs to an action."""
    return _INFIX in name


def action_servers(graph: Graph) -> dict[str, tuple[str, str]]:
    """Return the type, and the node, of each action that has a server."""
    found = graph.ask_each_node(
        lambda *node: get_action_server_names_and_types_by_node(graph.node, *node)
    )
    return {name: (types[0], node) for node, name, types in found}
