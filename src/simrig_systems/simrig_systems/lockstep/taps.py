"""The newest message on each topic that a script reads. Runs inside Gazebo."""

from collections.abc import Iterable
from functools import partial

from simrig_systems.transport import Subscription


class Taps:
    """Gazebo samples no sensor that nobody listens to, so these listen before they are asked."""

    def __init__(self) -> None:
        self._subscriptions: dict[str, Subscription] = {}
        self._newest: dict[str, tuple[int, bytes | None]] = {}
        self._since_ns = 0

    def open(self, topics: Iterable[str], now_ns: int) -> None:
        """Listen to these topics, if that has not begun yet."""
        for topic in topics:
            if topic not in self._subscriptions:
                self._newest[topic], self._since_ns = (0, None), now_ns
                self._subscriptions[topic] = Subscription(topic, partial(self._keep, topic))

    def newest(self, topic: str) -> tuple[int, int, bytes | None]:
        """Return when listening began, in simulated ns; a count of messages; and the last."""
        return (self._since_ns, *self._newest[topic])

    def forget(self) -> None:
        """Start again, after a reset."""
        self._since_ns = 0
        for topic, (count, _) in self._newest.items():
            self._newest[topic] = (count, None)

    def close(self) -> None:
        """Stop listening."""
        while self._subscriptions:
            self._subscriptions.popitem()[1].close()

    def _keep(self, topic: str, data: bytes) -> None:
        self._newest[topic] = (self._newest[topic][0] + 1, data)
