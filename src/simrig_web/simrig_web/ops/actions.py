"""A client as the sender of goals, and as an action server."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus

from simrig_core.errors import InputError
from simrig_ros.interfaces import find_type, type_name
from simrig_web import limits
from simrig_web.action_parts import ActionParts
from simrig_web.client_actions import ClientAction
from simrig_web.encoding import cdr_to_values, to_values
from simrig_web.from_json import to_message
from simrig_web.ops.peer import Errands, Handlers, Packing, Peer
from simrig_web.remote_actions import Goal, RemoteAction
from simrig_web.requests import Id, Request, full_name, misfit

_ENDS = (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_ABORTED)


def _allowed_action(peer: Peer, spelling: str) -> str:
    name = full_name(spelling)
    if refusal := ActionParts.of(name).refusal(peer.bridge.access):
        raise InputError(refusal)
    return name


@dataclass(eq=False)
class _Sent:
    id: Id
    spelling: str
    is_unwanted: asyncio.Event = field(default_factory=asyncio.Event)


class GoalSender:
    """The goals that a client waits for."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._sent: list[_Sent] = []
        self._errands = Errands()
        self.handlers: Handlers = {
            "send_action_goal": self._send_goal,
            "cancel_action_goal": self._cancel_goal,
        }

    def close(self) -> None:
        """Stop following the goals. They go on, as those of a ROS node that has ended do."""
        self._errands.wind_down()

    def _send_goal(self, request: Request) -> None:
        sent = _Sent(request.id, request.text("action"))
        try:
            if len(self._sent) >= limits.GOALS:
                raise InputError(f"a client may wait for {limits.GOALS} goals at once")
            name = _allowed_action(self._peer, sent.spelling)
            kind = find_type(request.text("action_type"), "action")
            now, packing = self._peer.bridge.graph.clock.now, Packing.of(request)
            on_feedback = partial(self._send_feedback, sent, kind, packing)
            goal = Goal(
                to_message(kind.Goal, request.body("args"), "args", now),
                on_feedback if request.switch("feedback", False) else None,
            )
        except Exception as error:
            self._fail(sent, error)
        else:
            self._sent.append(sent)
            self._errands.start(self._follow(sent, name, kind, goal, packing))

    async def _follow(
        self, sent: _Sent, name: str, kind: Any, goal: Goal, packing: Packing
    ) -> None:
        try:
            async with self._peer.bridge.remote_actions.following(name, kind, goal) as action:
                await action.send(goal)
                cancelling = asyncio.create_task(self._cancel_on_demand(sent, action, goal))
                try:
                    status, result = await action.outcome(goal)
                finally:
                    cancelling.cancel()
            values = to_values(result, is_cbor=packing.is_cbor)
            self._send("action_result", sent, packing, values=values, status=status, result=True)
        except Exception as error:
            self._fail(sent, error)
        finally:
            self._sent.remove(sent)

    async def _cancel_on_demand(self, sent: _Sent, action: RemoteAction, goal: Goal) -> None:
        while await sent.is_unwanted.wait():
            try:
                await action.cancel(goal)
                return
            except Exception as error:
                sent.is_unwanted.clear()
                prefix = "cancel_action_goal: "
                self._peer.status("error", prefix + self._peer.explain(error, prefix), sent.id)

    def _send(self, op: str, sent: _Sent, packing: Packing, **fields: object) -> None:
        self._peer.send(op, sent.id, packing, action=sent.spelling, **fields)

    def _send_feedback(self, sent: _Sent, kind: Any, packing: Packing, cdr: bytes) -> None:
        # Feedback has no end, so it must not pile up for a client that does not read.
        if self._peer.outbox.reply_bytes >= limits.FEEDBACK_BYTES:
            return
        try:
            values = cdr_to_values(cdr, kind.Impl.FeedbackMessage, is_cbor=packing.is_cbor)
        except InputError as error:
            self._peer.status("error", self._peer.explain(error, "action_feedback: "), sent.id)
        else:
            self._send("action_feedback", sent, packing, values=values["feedback"])

    def _fail(self, sent: _Sent, error: Exception) -> None:
        """A failure is a result too: a client would wait for ever after a mere status."""
        problem, unknown = (
            self._peer.explain(error, "send_action_goal: "),
            GoalStatus.STATUS_UNKNOWN,
        )
        self._send("action_result", sent, Packing(), values=problem, status=unknown, result=False)

    def _cancel_goal(self, request: Request) -> None:
        name = full_name(request.text("action"))
        matches = [s for s in self._sent if s.id == request.id and full_name(s.spelling) == name]
        for sent in matches:
            sent.is_unwanted.set()
        if not matches:  # No error, for it may have ended a moment ago.
            problem = f"cancel_action_goal: this client has no such goal for {name}"
            self._peer.status("warning", problem, request.id)


class ActionProvider:
    """The actions that a client carries out."""

    def __init__(self, peer: Peer) -> None:
        self._peer, self._all = peer, peer.bridge.client_actions
        self._now = peer.bridge.graph.clock.now
        self._actions: dict[str, ClientAction] = peer.new_advertisements()
        self.handlers: Handlers = {
            "advertise_action": self._advertise,
            "unadvertise_action": self._unadvertise,
            "action_feedback": self._feedback,
            "action_result": self._result,
        }

    def close(self) -> None:
        """Abort their goals, and take them out of the graph."""
        for name in self._actions:
            self._all.unadvertise(name)

    def _advertise(self, request: Request) -> None:
        spelling, type_spelling = request.text("action"), request.text("type")
        name, kind = _allowed_action(self._peer, spelling), find_type(type_spelling, "action")
        send = partial(self._peer.send, action=spelling)

        def on_goal(goal_id: str, goal: Any) -> None:
            values = to_values(goal)
            send("send_action_goal", goal_id, action_type=type_spelling, args=values, feedback=True)

        if name not in self._actions:
            self._peer.check_room_to_advertise()
            on_cancel = partial(send, "cancel_action_goal")
            self._actions[name] = self._all.advertise(name, kind, on_goal, on_cancel)
        elif (known := self._actions[name].kind) is not kind:
            raise InputError(f"{name} has the type {type_name(known)}, not {type_name(kind)}")
        self._peer.status("info", f"advertised {name}", request.id)

    def _unadvertise(self, request: Request) -> None:
        name = full_name(request.text("action"))
        if self._actions.pop(name, None):
            self._all.unadvertise(name)
        else:
            problem = f"unadvertise_action: {name} is not advertised"
            self._peer.status("warning", problem, request.id)

    def _action(self, request: Request) -> ClientAction:
        name = full_name(request.text("action"))
        if name not in self._actions:
            raise InputError(f"this client does not advertise {name}")
        return self._actions[name]

    def _feedback(self, request: Request) -> None:
        action = self._action(request)
        feedback = to_message(action.kind.Feedback, request.body("values"), "values", self._now)
        action.publish_feedback(request.id, feedback)

    def _result(self, request: Request) -> None:
        """A result that is at fault still ends its goal, or the caller would wait for ever."""
        action = self._action(request)
        status, result = GoalStatus.STATUS_ABORTED, None
        try:
            if request.switch("result", True):
                if (stated := request.count("status", GoalStatus.STATUS_SUCCEEDED)) not in _ENDS:
                    raise misfit("status", "4 (succeeded), 5 (canceled) or 6 (aborted)", stated)
                result = to_message(action.kind.Result, request.body("values"), "values", self._now)
                status = stated
        finally:
            action.end(request.id, status, result)
