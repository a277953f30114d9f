"""Offers clients' actions to ROS."""

import itertools
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

from simrig_core.errors import InputError
from simrig_web import limits
from simrig_web.action_parts import ActionParts, action_servers
from simrig_web.graph import LINGER_SECONDS, Graph
from simrig_web.policies import Policies
from simrig_web.services import DeferredService
from simrig_web.topics import Topics

_FEEDBACK = Policies(ReliabilityPolicy.RELIABLE, DurabilityPolicy.VOLATILE, depth=100)
_STATUS = Policies(ReliabilityPolicy.RELIABLE, DurabilityPolicy.TRANSIENT_LOCAL, depth=1)

_goal_numbers = itertools.count(1)


@dataclass
class _Goal:
    id: str
    """As the client knows it."""
    info: Any
    status: int = GoalStatus.STATUS_EXECUTING
    result: Any = None
    askers: list[Any] = field(default_factory=list)
    """The headers of the calls that wait for the result."""


class ClientAction:
    """A ROS action server whose goals a client carries out.

    The protocol gives the client no say in accepting a goal, or a request to cancel one.
    """

    def __init__(
        self,
        graph: Graph,
        topics: Topics,
        name: str,
        kind: Any,
        on_goal: Callable[[str, Any], None],
        on_cancel: Callable[[str], None],
    ) -> None:
        """Both callbacks take the goal's id, and `on_goal` its message too."""
        self._graph, self._topics, self.kind = graph, topics, kind
        self._on_goal, self._on_cancel = on_goal, on_cancel
        self._open: dict[bytes, _Goal] = {}
        self._ended: dict[bytes, _Goal] = {}
        """Both by the id that ROS knows."""
        self._is_closed = False
        parts, types = ActionParts.of(name), kind.Impl
        with ExitStack() as ends:

            def publisher(topic: str, message_kind: Any, policies: Policies) -> Any:
                made = topics.advertise(topic, message_kind, policies)
                ends.callback(topics.unadvertise, made)
                return made

            def service(part: str, service_kind: Any, begin: Any) -> DeferredService:
                made = DeferredService(graph, part, service_kind, begin)
                ends.callback(made.close)
                return made

            self._feedback = publisher(parts.feedback, types.FeedbackMessage, _FEEDBACK)
            self._status = publisher(parts.status, GoalStatusArray, _STATUS)
            self._results = service(parts.get_result, types.GetResultService, self._ask_result)
            self._cancels = service(parts.cancel_goal, CancelGoal, self._cancel)
            self._goals = service(parts.send_goal, types.SendGoalService, self._begin)
            ends.pop_all()

    def _begin(self, request: Any, header: Any) -> None:
        key = bytes(request.goal_id.uuid)
        sec, nanosec = self._graph.clock.now()
        info = GoalInfo(goal_id=request.goal_id, stamp=Time(sec=sec, nanosec=nanosec))
        is_new = key not in self._open and key not in self._ended
        accepted = is_new and len(self._open) < limits.GOALS
        response = self.kind.Impl.SendGoalService.Response(accepted=accepted, stamp=info.stamp)
        self._goals.respond(response, header)
        if accepted:
            self._open[key] = goal = _Goal(f"action_goal:{next(_goal_numbers)}", info)
            self._publish_status()
            self._on_goal(goal.id, request.goal)

    def _cancel(self, request: Any, header: Any) -> None:
        """A request names a goal, or all goals up to a time, or both; with neither, it is all."""
        key, until = bytes(request.goal_info.goal_id.uuid), _instant(request.goal_info)
        is_all = not any(key) and not any(until)
        chosen = [
            goal
            for each, goal in self._open.items()
            if is_all or each == key or (any(until) and _instant(goal.info) <= until)
        ]
        response = CancelGoal.Response(goals_canceling=[goal.info for goal in chosen])
        if any(key) and not chosen:
            ended, unknown = response.ERROR_GOAL_TERMINATED, response.ERROR_UNKNOWN_GOAL_ID
            response.return_code = ended if key in self._ended else unknown
        self._cancels.respond(response, header)
        for goal in chosen:
            if goal.status != GoalStatus.STATUS_CANCELING:
                goal.status = GoalStatus.STATUS_CANCELING
                self._on_cancel(goal.id)
        self._publish_status()

    def _ask_result(self, request: Any, header: Any) -> None:
        key = bytes(request.goal_id.uuid)
        if key in self._open:
            self._open[key].askers.append(header)
        elif key in self._ended:
            self._send_result(self._ended[key], header)
        elif not self._is_closed:  # Or else it may be a goal of this server's successor.
            self._results.respond(self.kind.Impl.GetResultService.Response(), header)

    def _send_result(self, goal: _Goal, header: Any) -> None:
        response = self.kind.Impl.GetResultService.Response(status=goal.status, result=goal.result)
        self._results.respond(response, header)

    def _publish_status(self) -> None:
        goals = (*self._ended.values(), *self._open.values())
        statuses = [GoalStatus(goal_info=goal.info, status=goal.status) for goal in goals]
        self._status.publish(GoalStatusArray(status_list=statuses))

    def _key(self, goal_id: object) -> bytes:
        for key, goal in self._open.items():
            if goal.id == goal_id:
                return key
        raise InputError(f"no goal with the id {goal_id!r} is under way")

    def publish_feedback(self, goal_id: object, feedback: Any) -> None:
        """Publish a goal's feedback."""
        ros_id = self._open[self._key(goal_id)].info.goal_id
        self._feedback.publish(self.kind.Impl.FeedbackMessage(goal_id=ros_id, feedback=feedback))

    def end(self, goal_id: object, status: int, result: Any) -> None:
        """End a goal with a GoalStatus and a result, or for None the default one."""
        key = self._key(goal_id)
        self._ended[key] = goal = self._open.pop(key)
        goal.status, goal.result = status, self.kind.Result() if result is None else result
        if len(self._ended) > limits.GOALS:
            del self._ended[next(iter(self._ended))]
        self._publish_status()
        while goal.askers:
            self._send_result(goal, goal.askers.pop())

    def close(self) -> None:
        """Abort the goals that are under way, and leave the graph."""
        self._is_closed = True
        self._goals.close()
        self._cancels.close()
        for goal in list(self._open.values()):
            self.end(goal.id, GoalStatus.STATUS_ABORTED, None)
        self._topics.unadvertise(self._feedback)
        self._topics.unadvertise(self._status)
        # The caller of a goal that has just been accepted is yet to ask for its result.
        self._graph.loop.call_later(LINGER_SECONDS if self._ended else 0, self._results.close)


def _instant(info: Any) -> tuple[int, int]:
    return info.stamp.sec, info.stamp.nanosec


class ClientActions:
    """Every action that some client serves. A name has one server: two would both run each goal."""

    def __init__(self, graph: Graph, topics: Topics) -> None:
        self._graph, self._topics = graph, topics
        self._actions: dict[str, ClientAction] = {}

    def advertise(
        self,
        name: str,
        kind: Any,
        on_goal: Callable[[str, Any], None],
        on_cancel: Callable[[str], None],
    ) -> ClientAction:
        """Return a new action server."""
        if name in self._actions:
            raise InputError(f"another client serves {name} already")
        # What the graph shows of our own node may be a server that is on its way out.
        ours = self._graph.node.get_fully_qualified_name()
        _, node = action_servers(self._graph).get(name, ("", ours))
        if node != ours:
            raise InputError(f"the node {node} serves {name} already")
        action = ClientAction(self._graph, self._topics, name, kind, on_goal, on_cancel)
        self._actions[name] = action
        return action

    def unadvertise(self, name: str) -> None:
        """Undo `advertise`."""
        self._actions.pop(name).close()
