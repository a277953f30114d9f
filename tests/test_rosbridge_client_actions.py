"""Actions that a client serves, called by real rclpy action clients and by other clients."""

from pathlib import Path

import pytest
from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_action_status_default
from unique_identifier_msgs.msg import UUID

from simrig_core.waiting import wait_until
from simrig_tests.actions import (
    COUNT,
    REST,
    action_types,
    counting_server,
    in_turn,
    wait_for_action,
)
from simrig_tests.rosbridge import WebClient
from simrig_web import limits

TESTS = Path(__file__).resolve().parent
SUCCEEDED, ABORTED = GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_ABORTED
CANCELING, CANCELED = GoalStatus.STATUS_CANCELING, GoalStatus.STATUS_CANCELED


@pytest.fixture
def web(server, name):
    """A client that serves the Count action."""
    with WebClient(server.port) as client:
        client.send("advertise_action", action=name, type=COUNT)
        assert client.settle() == []
        yield client


def answer(future):
    wait_until(future.done, "an answer", 30)
    return future.result()


class Caller:
    def __init__(self, server, name):
        self._kind = action_types(TESTS).module.Count
        self.feedback = []
        self._ros = server.ros
        self._client = in_turn(self._ros, ActionClient, self._ros.node, self._kind, name)
        self.is_served = self._client.server_is_ready
        wait_until(self.is_served, "the client's action")

    def send(self, up_to=0, **options):
        """Return the goal's handle."""
        goal = self._kind.Goal(up_to=up_to)
        send = self._client.send_goal_async
        return answer(in_turn(self._ros, send, goal, self.feedback.append, **options))

    def ask_result(self, handle):
        return in_turn(self._ros, handle.get_result_async)

    def cancel(self, handle):
        return answer(in_turn(self._ros, handle.cancel_goal_async))


@pytest.fixture
def caller(server, web, name):
    return Caller(server, name)


def test_a_client_carries_out_goals_in_any_order_with_feedback(web, name, caller):
    first, second = caller.send(1), caller.send(2)
    early = caller.ask_result(first)
    goals = [web.receive(), web.receive()]
    assert goals[0] == {
        "op": "send_action_goal",
        "id": goals[0]["id"],
        "action": name,
        "action_type": COUNT,
        "args": {"up_to": 1, "manner": ""},
        "feedback": True,
    }
    web.send("action_feedback", id=goals[1]["id"], action=name, values={"number": 9})
    (heard,) = wait_until(lambda: caller.feedback, "feedback")
    assert (heard.goal_id, heard.feedback.number) == (second.goal_id, 9)
    for goal in reversed(goals):
        values = {"numbers": [goal["args"]["up_to"]]}
        web.send("action_result", id=goal["id"], action=name, values=values, status=4, result=True)
    assert web.settle() == []
    ends = [answer(early), answer(caller.ask_result(second))]
    assert [(end.status, list(end.result.numbers)) for end in ends] == [(4, [1]), (4, [2])]


def test_a_cancel_reaches_the_client_and_the_status_follows(server, web, name, caller):
    topic = f"{name}/_action/status"
    statuses = server.ros.listen(topic, GoalStatusArray, qos_profile_action_status_default)

    def wait_for(*expected):
        statuses.latest(lambda all_: sorted(s.status for s in all_.status_list) == [*expected])

    _, unwanted = caller.send(), caller.send()
    _, goal = web.receive(), web.receive()
    (info,) = caller.cancel(unwanted).goals_canceling
    assert info.goal_id == unwanted.goal_id
    assert web.receive() == {"op": "cancel_action_goal", "id": goal["id"], "action": name}
    wait_for(GoalStatus.STATUS_EXECUTING, CANCELING)
    web.send("action_result", id=goal["id"], action=name, values={}, status=CANCELED, result=True)
    assert answer(caller.ask_result(unwanted)).status == CANCELED
    wait_for(GoalStatus.STATUS_EXECUTING, CANCELED)
    again = caller.cancel(unwanted)
    assert again.return_code == CancelGoal.Response.ERROR_GOAL_TERMINATED


def test_goals_can_be_cancelled_up_to_a_time_or_all_at_once(server, web, name, caller):
    def cancel(**info):
        service = f"{name}/_action/cancel_goal"
        return server.ros.call(service, CancelGoal, goal_info=GoalInfo(**info))

    handles = [caller.send() for _ in range(3)]
    ids = [web.receive()["id"] for _ in handles]
    unknown = cancel(goal_id=UUID(uuid=[1] * 16))
    assert unknown.return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID
    assert len(cancel(stamp=handles[1].stamp).goals_canceling) == 2
    assert [op["id"] for op in web.settle()] == ids[:2]
    assert len(cancel().goals_canceling) == 3
    assert [op["id"] for op in web.settle()] == ids[2:]


@pytest.mark.parametrize(
    ("fields", "status", "error"),
    [
        ({"result": True}, SUCCEEDED, None),
        ({"result": True, "status": ABORTED, "values": {}}, ABORTED, None),
        ({"result": False, "status": ABORTED, "values": "stuck"}, ABORTED, None),
        ({"result": True, "status": 2, "values": {}}, ABORTED, "status must be 4 (succeeded)"),
        ({"result": True, "status": 4, "values": {"number": 1}}, ABORTED, "did you mean 'numbers'"),
    ],
)
def test_any_result_ends_its_goal_once(web, name, caller, fields, status, error):
    result = caller.ask_result(caller.send())
    goal_id = web.receive()["id"]
    web.send("action_result", id=goal_id, action=name, **fields)
    assert answer(result).status == status
    if error:
        assert error in web.error()
    for op in ("action_result", "action_feedback"):
        web.send(op, id=goal_id, action=name)
        assert f"no goal with the id {goal_id!r}" in web.error()


def test_bad_feedback_is_refused_and_another_client_cannot_end_the_goal(server, web, name, caller):
    result = caller.ask_result(caller.send())
    goal = {"id": web.receive()["id"], "action": name}
    web.send("action_feedback", **goal, values={"number": 0.5})
    assert "values.number must be a whole number" in web.error()
    with WebClient(server.port) as other:
        other.send("action_result", **goal, result=False)
        assert f"this client does not advertise {name}" in other.error()
    web.send("action_result", **goal, status=SUCCEEDED, result=True)
    assert answer(result).status == SUCCEEDED


@pytest.mark.parametrize("leaves", [False, True])
def test_goals_are_aborted_when_the_action_goes(web, name, caller, leaves):
    results = [caller.ask_result(caller.send()) for _ in range(3)]
    if leaves:
        web.socket.close()
    else:
        web.send("unadvertise_action", action=name)
    assert [answer(result).status for result in results] == [ABORTED] * 3
    wait_until(lambda: not caller.is_served(), "the action's end")


def test_a_goal_past_the_limit_or_with_a_used_id_is_rejected(web, name, caller):
    used = UUID(uuid=[2] * 16)
    assert caller.send(goal_uuid=used).accepted
    web.send("action_result", id=web.receive()["id"], action=name, result=False)
    web.settle()
    assert not caller.send(goal_uuid=used).accepted
    accepted = [caller.send().accepted for _ in range(limits.GOALS + 1)]
    assert accepted == [True] * limits.GOALS + [False]


def test_a_name_has_one_server_at_a_time(server, web, name):
    web.send("advertise_action", action=name, type=COUNT)
    web.send("advertise_action", action=name, type=REST)
    assert f"{name} has the type {COUNT}, not {REST}" in web.error()
    with WebClient(server.port) as heir, counting_server(server, f"{name}_taken"):
        wait_for_action(heir, f"{name}_taken")
        heir.send("advertise_action", action=f"{name}_taken", type=COUNT)
        assert "the node /counter_" in heir.error()
        heir.send("advertise_action", action=name, type=COUNT)
        assert f"another client serves {name} already" in heir.error()

        # As when a page is loaded again: the old server is still in the graph.
        web.send("send_action_goal", id=1, action=name, action_type=COUNT)
        assert web.receive()["op"] == "send_action_goal"
        web.send("unadvertise_action", action=name)
        assert web.receive()["status"] == ABORTED
        heir.send("advertise_action", action=name, type=COUNT)
        assert heir.settle() == []
        web.send("send_action_goal", id=2, action=name, action_type=COUNT)
        heir.send("action_result", id=heir.receive()["id"], action=name, result=True)
        assert web.receive()["status"] == SUCCEEDED


def test_one_client_calls_another_with_a_type_that_has_no_fields(server, name):
    with WebClient(server.port) as provider, WebClient(server.port) as sender:
        provider.send("advertise_action", action=name, type=REST)
        provider.settle()
        sender.send("send_action_goal", id=1, action=name, action_type=REST, feedback=True)
        goal = provider.receive()
        assert goal["args"] == {}
        provider.send("action_feedback", id=goal["id"], action=name, values={})
        assert sender.receive() == {"op": "action_feedback", "id": 1, "action": name, "values": {}}
        sender.send("cancel_action_goal", id=1, action=name)
        assert provider.receive()["op"] == "cancel_action_goal"
        provider.socket.close()
        assert sender.receive()["status"] == ABORTED


def test_actions_count_among_a_clients_advertisements(web, name):
    for number in range(limits.ADVERTISEMENTS - 1):
        web.send("advertise", topic=f"{name}_{number}", type="std_msgs/msg/Empty")
    assert web.settle() == []
    web.send("advertise_action", action=f"{name}_more", type=COUNT)
    assert f"may advertise {limits.ADVERTISEMENTS}" in web.error()
