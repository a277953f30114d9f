"""Sends clients' goals to ROS action servers, and follows them to their ends."""

import asyncio
import uuid
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Any

from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from rclpy.qos import QoSProfile

from simrig_core.errors import InputError
from simrig_ros.cdr import HEADER_BYTES
from simrig_ros.interfaces import FEEDBACK_SUFFIX, type_name
from simrig_web import limits
from simrig_web.action_parts import ActionParts
from simrig_web.graph import Graph, refusals_of_ros
from simrig_web.polling import poll
from simrig_web.services import DISCOVERY_SECONDS, IDLE_SECONDS, exchange, new_caller

_FEEDBACK_QOS = QoSProfile(depth=100)

_GOAL_ID = slice(HEADER_BYTES, HEADER_BYTES + 16)
"""Its place in a serialized feedback message."""


class Goal:
    """One goal of a client."""

    def __init__(self, message: Any, on_feedback: Callable[[bytes], None] | None) -> None:
        """`on_feedback` takes each of its serialized feedback messages."""
        self.message, self._on_feedback = message, on_feedback
        self.id = uuid.uuid4().bytes
        self._loop = asyncio.get_running_loop()
        self._inbox: deque[bytes] = deque(maxlen=_FEEDBACK_QOS.depth)
        self._is_pass_due = False

    def receive(self, cdr: bytes) -> None:
        """Take feedback, on any thread."""
        if self._on_feedback:
            self._inbox.append(cdr)
            if not self._is_pass_due:
                self._is_pass_due = True
                self._loop.call_soon_threadsafe(self._pass_on)

    def _pass_on(self) -> None:
        self._is_pass_due = False
        if self._on_feedback:
            for _ in range(len(self._inbox)):
                self._on_feedback(self._inbox.popleft())

    def end(self) -> None:
        """Pass on the feedback that waits, and none after it: clients take that for a fault."""
        self._pass_on()
        self._on_feedback = None


class RemoteAction:
    """The DDS ends that all goals for one action share."""

    def __init__(self, graph: Graph, name: str, kind: Any) -> None:
        self._graph, self._name, self._kind = graph, name, kind
        self._parts = parts = ActionParts.of(name)
        self.goals: dict[bytes, Goal] = {}
        # A server keeps only 10 unread requests of a kind, so it is sent them one by one.
        self._goal_turn, self._cancel_turn = asyncio.Lock(), asyncio.Lock()
        with ExitStack() as ends:

            def caller(part: str, service_kind: Any) -> Any:
                made = new_caller(graph, part, service_kind)
                ends.callback(graph.destroy, graph.node.destroy_client, made)
                return made

            with refusals_of_ros(name):
                self._feedback = graph.readers.add(
                    kind.Impl.FeedbackMessage, parts.feedback, _FEEDBACK_QOS, self._receive
                )
            ends.callback(graph.destroy_reader, self._feedback)
            self._result_caller = caller(parts.get_result, kind.Impl.GetResultService)
            self._cancel_caller = caller(parts.cancel_goal, CancelGoal)
            # Last, so that a server which can answer it has discovered the others.
            self._goal_caller = caller(parts.send_goal, kind.Impl.SendGoalService)
            self.close = ends.pop_all().close

    def _receive(self, cdr: bytes, _: dict[str, Any]) -> None:
        if goal := self.goals.get(cdr[_GOAL_ID]):
            goal.receive(cdr)

    def _is_ready(self) -> bool:
        callers = (self._result_caller, self._cancel_caller, self._goal_caller)
        return all(caller.service_is_ready() for caller in callers) and bool(self._servers())

    def _servers(self) -> set[bytes]:
        ends = self._graph.node.get_publishers_info_by_topic(self._parts.status)
        return {bytes(end.endpoint_gid) for end in ends}

    async def _ask(self, caller: Any, request: Any) -> Any:
        # The name is not enough: a server that is started again has lost the request.
        servers = self._servers()
        try:
            return await exchange(caller, request, lambda: servers & self._servers())
        except InputError:
            raise InputError(f"the server of {self._name} ended before the goal did") from None

    async def send(self, goal: Goal) -> None:
        """Return once the server has accepted the goal."""
        request = self._kind.Impl.SendGoalService.Request(goal=goal.message)
        request.goal_id.uuid = list(goal.id)
        try:
            async with asyncio.timeout(limits.CALL_SECONDS), self._goal_turn:
                if not await poll(self._is_ready, DISCOVERY_SECONDS):
                    raise InputError(f"there is no action server {self._name}")
                response = await self._ask(self._goal_caller, request)
        except TimeoutError:
            # It may yet be accepted, when nobody waits for it.
            with suppress(InputError):
                await self.cancel(goal, DISCOVERY_SECONDS)
            problem = f"{self._name} did not take the goal in {limits.CALL_SECONDS:g} s"
            raise InputError(problem) from None
        if not response.accepted:
            raise InputError(f"{self._name} rejected the goal")

    async def outcome(self, goal: Goal) -> tuple[int, Any]:
        """Wait for an accepted goal's end, and return its GoalStatus and its result."""
        request = self._kind.Impl.GetResultService.Request()
        request.goal_id.uuid = list(goal.id)
        response = await self._ask(self._result_caller, request)
        if response.status == GoalStatus.STATUS_UNKNOWN:
            raise InputError(f"the server of {self._name} has lost the goal")
        # The last feedback comes by another thread, and must not be overtaken.
        self._graph.readers.drain(self._feedback)
        return response.status, response.result

    async def cancel(self, goal: Goal, seconds: float = limits.CALL_SECONDS) -> None:
        """Ask the server to cancel a goal. Raises InputError if the goal goes on."""
        request = CancelGoal.Request()
        request.goal_info.goal_id.uuid = list(goal.id)
        try:
            async with asyncio.timeout(seconds), self._cancel_turn:
                response = await self._ask(self._cancel_caller, request)
        except TimeoutError:
            raise InputError(f"{self._name} gave no answer in {seconds:g} s") from None
        # rclpy's servers refuse with an empty list, and no error code.
        refusals = (response.ERROR_NONE, response.ERROR_REJECTED)
        if not response.goals_canceling and response.return_code in refusals:
            raise InputError(f"{self._name} refused to cancel the goal")


class RemoteActions:
    """Every action for which some client has a goal."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._idle_timers: dict[tuple[str, Any], asyncio.TimerHandle] = {}
        self._actions: dict[tuple[str, Any], RemoteAction] = {}

    @asynccontextmanager
    async def following(self, name: str, kind: Any, goal: Goal) -> AsyncIterator[RemoteAction]:
        """Yield the action, and pass on the goal's feedback meanwhile."""
        await self._check_type(name, kind)
        key = (name, kind)
        if key not in self._actions:
            self._actions[key] = RemoteAction(self._graph, name, kind)
        if timer := self._idle_timers.pop(key, None):
            timer.cancel()
        action = self._actions[key]
        action.goals[goal.id] = goal
        try:
            yield action
        finally:
            del action.goals[goal.id]
            goal.end()
            if not action.goals:
                self._idle_timers[key] = self._graph.loop.call_later(IDLE_SECONDS, self._drop, key)

    def _drop(self, key: tuple[str, Any]) -> None:
        del self._idle_timers[key]
        self._actions.pop(key).close()

    async def _check_type(self, name: str, kind: Any) -> None:
        """DDS allows a process one type for a name, so a wrong guess would lock others out."""
        feedback = ActionParts.of(name).feedback
        find = self._graph.node.get_publishers_info_by_topic
        if not (ends := await poll(lambda: find(feedback), DISCOVERY_SECONDS)):
            raise InputError(f"there is no action server {name}")
        types = [end.topic_type.removesuffix(FEEDBACK_SUFFIX) for end in ends]
        if type_name(kind) not in types:
            raise InputError(f"{name} has the type {types[0]}, not {type_name(kind)}")
