"""Publishing on a Gazebo topic."""

from typing import Any

from simrig_core.errors import InputError
from simrig_gazebo.bindings import transport
from simrig_gazebo.reminders import Reminder


class Publication:
    """One Gazebo topic, advertised until the process ends."""

    def __init__(self, topic: str, gz_class: Any, *, is_heard_here: bool = False) -> None:
        """`is_heard_here` says that this process subscribes too, and so counts as a listener."""
        self._topic, self._gz_class = topic, gz_class
        self._node = transport.Node()
        self._publisher = self._node.advertise(topic, gz_class)
        if not self._publisher.valid():
            raise InputError(f"Gazebo refuses the topic name {topic!r}")
        Reminder(lambda: not is_heard_here and self.has_listeners, self._advertise_again).start()

    @property
    def has_listeners(self) -> bool:
        """Whether any subscriber has registered."""
        return bool(self._publisher.has_connections())

    def publish(self, data: bytes) -> None:
        """Send a serialized message."""
        self._publisher.publish_raw(data, self._gz_class.DESCRIPTOR.full_name)

    def _advertise_again(self) -> None:
        # Subscribers register only with a publisher that is new to them, but then for its process.
        twin = transport.Node()
        twin.advertise(self._topic, self._gz_class)
