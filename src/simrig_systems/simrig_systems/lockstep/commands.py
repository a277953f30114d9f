"""A script's commands, which wait for the next step. Runs inside Gazebo."""

from collections.abc import Callable, Sequence
from typing import Any

from simrig_systems import transport
from simrig_systems.channel import Message
from simrig_systems.lockstep.readings import Readings
from simrig_systems.pushes import Pushes
from simrig_systems.system import RUNNERS, Runner


class Commands:
    """Those of one episode: a reset drops them all."""

    def __init__(self, readings: Readings, clock: Callable[[], int]) -> None:
        """`clock` gives the simulated ns."""
        self._readings, self._clock, self._pushes = readings, clock, Pushes()
        self._messages: dict[str, list[tuple[int, str, bytes]]] = {}
        self._told: list[tuple[Runner, Message]] = []

    def tell(self, model: str, kind: str, message: Message) -> None:
        """Give a message to one of a model's systems."""
        self._told.append((self._runner(model, kind), message))

    def describe(self, model: str, kind: str) -> Any:
        """Return what one of a model's systems says of itself."""
        runner = self._runner(model, kind)
        return runner.system.describe(self._waiting_for(runner))

    def read(self, model: str, kind: str, what: str) -> Any:
        """Return one thing of the state of one of a model's systems."""
        runner = self._runner(model, kind)
        return runner.system.read(what, self._waiting_for(runner))

    def hand_over(self) -> None:
        """Let the systems have their messages now, even in a pause."""
        for runner, message in self._told:
            runner.post(message)
        self._told.clear()

    def publish(self, topic: str, messages: list[tuple[int, str, bytes]]) -> None:
        """Send each type and content after its delay in ns, in place of any that wait."""
        now_ns = self._clock()
        self._messages[topic] = [(now_ns + delay, kind, data) for delay, kind, data in messages]

    def push(
        self, model: str, link: str, point: Sequence[float], force: Sequence[float], seconds: float
    ) -> None:
        """Push with newtons in the world frame, at a point in the link's frame."""
        self._pushes.add(self._readings.link(model, link), point, force, seconds)

    def apply(self, seconds: float, ecm: Any) -> None:
        """Prepare a step of this length."""
        self.hand_over()
        for topic, messages in list(self._messages.items()):
            while messages and messages[0][0] <= self._clock():
                transport.publish(topic, *messages.pop(0)[1:])
            if not messages:
                del self._messages[topic]
        if self._pushes:
            self._pushes.apply(seconds, ecm)

    def _waiting_for(self, runner: Runner) -> list[Message]:
        return [message for to, message in self._told if to is runner]

    def _runner(self, model: str, kind: str) -> Runner:
        if not model:  # One that serves the whole world.
            return next(runners[kind] for runners in RUNNERS.values() if kind in runners)
        return RUNNERS[self._readings.entity(model)][kind]
