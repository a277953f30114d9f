"""An action server whose one goal at a time is watched over by the puppet's system."""

import itertools
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.node import Node
from rclpy.task import Future

from simrig_puppet.body import Body, State
from simrig_puppet.commands import Commands, DroppedCommandError
from simrig_puppet.orders import Outcome, Progress
from simrig_systems.channel import Message

_SERIALS = itertools.count(1)


class Puppet(NamedTuple):
    """What a controller needs of the node that it is part of."""

    node: Node
    body: Body
    send: Callable[[Message], object]
    warn: Callable[[str, str], None]
    now: Callable[[], float]
    """The simulated time of the newest report."""

    def strict_commands(self) -> Commands:
        """Return a checker that drops a whole command, rather than skip one of its joints."""

        def object_to(kind: str, text: str) -> None:
            if kind == "skipped joints":
                raise DroppedCommandError(text)
            self.warn(kind, text)

        return Commands(self.body, object_to)


class _Active(NamedTuple):
    serial: int
    handle: Any
    """None for a command that came on a topic."""
    names: list[str]


class Action:
    """Reports come in the system's thread, and all else in the node's."""

    def __init__(self, puppet: Puppet, kind: Any, name: str) -> None:
        self._puppet, self._name = puppet, name
        self._lock = threading.RLock()
        self._active: _Active | None = None
        self._checked: tuple[str, list[str], Message]
        self._progress: Progress | None = None
        self._endings: dict[bytes, Future] = {}
        ActionServer(
            *(puppet.node, kind, name, self._execute),
            goal_callback=self._check,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
        )

    def order(self, goal: Any) -> tuple[str, list[str], Message]:
        """Return the system's kind of goal, its joints and its fields; or DroppedCommandError."""
        raise NotImplementedError

    def feedback(self, names: list[str], progress: Progress) -> Any:
        """Return the action's feedback."""
        raise NotImplementedError

    def result(self, outcome: Outcome, text: str, progress: Progress | None) -> tuple[Any, bool]:
        """Return the action's result, and whether it is a success."""
        raise NotImplementedError

    def publish(self, state: State) -> None:
        """Publish whatever it has to say of each state."""

    def on_report(self, report: Message) -> None:
        """Take one of the system's reports, if it is about this one's goal."""
        with self._lock:
            if not (active := self._active):
                return
            match report:
                case ("progress", active.serial, *fields) if active.handle:
                    self._progress = Progress(*fields)
                    active.handle.publish_feedback(self.feedback(active.names, self._progress))
                case ("outcome", active.serial, outcome, text, *fields):
                    self._progress = Progress(*fields)
                    self._end(Outcome(outcome), text)
                case ("reset",):
                    # It may have been sent just after the reset, and so be under way.
                    self._puppet.send(("cancel", self._name, active.serial))
                    self._end(Outcome.REPLACED, "the world was reset")

    def start(self, order: tuple[str, list[str], Message], handle: Any = None) -> None:
        """Carry an order out, in place of the last one."""
        kind, names, fields = order
        with self._lock:
            self._end(Outcome.REPLACED, "a new goal took its place")
            self._active, self._progress = _Active(serial := next(_SERIALS), handle, names), None
        self._puppet.send((kind, self._name, serial, *fields))

    def _check(self, goal: Any) -> GoalResponse:
        try:
            self._checked = self.order(goal)
        except DroppedCommandError as error:
            self._puppet.warn("dropped commands", f"rejected a goal of {self._name}: {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _accept(self, handle: Any) -> None:
        self._endings[bytes(handle.goal_id.uuid)] = Future()
        handle.execute()
        self.start(self._checked, handle)

    async def _execute(self, handle: Any) -> Any:
        result, is_success = await self._endings[key := bytes(handle.goal_id.uuid)]
        del self._endings[key]
        if handle.is_cancel_requested:
            handle.canceled()
        else:
            (handle.succeed if is_success else handle.abort)()
        return result

    def _cancel(self, handle: Any) -> CancelResponse:
        with self._lock:
            if not (active := self._active) or active.handle is not handle:
                return CancelResponse.REJECT
            self._end(Outcome.CANCELLED, "it was cancelled")
        self._puppet.send(("cancel", self._name, active.serial))
        return CancelResponse.ACCEPT

    def _end(self, outcome: Outcome, text: str) -> None:
        active, self._active = self._active, None
        if active and active.handle:
            ending = self._endings[bytes(active.handle.goal_id.uuid)]
            ending.set_result(self.result(outcome, text, self._progress))
            self._puppet.node.executor.wake()
        elif active and outcome in (Outcome.STRAYED, Outcome.LATE):
            self._puppet.warn("dropped commands", f"gave up a trajectory of {self._name}: {text}")
