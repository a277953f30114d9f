"""The base of a system whose node must learn its newest reports, even if it connects late."""

from simrig_systems.channel import Message
from simrig_systems.system import System


class Reporter(System):
    """A subclass calls this `__init__` before it reports.

    Attributes:
        reported: The newest message of each kind.
    """

    def __init__(self) -> None:
        self.reported: dict[str, Message] = {}

    @property
    def keeps_up(self) -> bool:
        """Whether a node is there, and has room for a report that could be skipped."""
        return bool(self.channel and self.channel.can_send)

    def on_connect(self) -> None:
        """Repeat what the node has missed."""
        for message in list(self.reported.values()):
            self.report(message)

    def report(self, message: Message) -> None:
        """Send a message to the node, now or once it is there."""
        self.reported[message[0]] = message
        if self.channel:
            self.channel.send(message)
