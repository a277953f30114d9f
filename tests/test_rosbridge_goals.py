"""Clients' goals for real rclpy action servers."""

import json
import struct
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus

from simrig_core.waiting import wait_until
from simrig_tests.actions import COUNT, REST, action_types, counting_server, wait_for_action
from simrig_tests.rosbridge import Server, WebClient
from simrig_web import limits

TESTS = Path(__file__).resolve().parent


@pytest.fixture(scope="module")
def counter(server):
    with counting_server(server, "/count") as program, WebClient(server.port) as web:
        wait_for_action(web, "/count")
        yield program


@pytest.fixture
def web(server, counter):
    with WebClient(server.port) as client:
        yield client


def send_goal(web, up_to=0, manner="", **fields):
    usual = {"id": "goal", "action": "/count", "action_type": COUNT, "feedback": True}
    web.send("send_action_goal", **{**usual, "args": [up_to, manner], **fields})


def hold(web, manner="hold", **fields):
    """Send a goal that lasts, and wait until it is under way."""
    send_goal(web, 1, manner, **fields)
    assert web.receive()["op"] == "action_feedback"


def failure(web):
    """Return the reason in the next op, which must be a failed result."""
    op = web.receive(timeout=60)
    assert (op["op"], op["result"], op["status"]) == ("action_result", False, 0), op
    assert op["id"] == "goal"
    return op["values"]


def test_a_goal_gets_all_its_feedback_and_then_its_result(web):
    for _ in range(20):
        send_goal(web, action="count", args={"up_to": 5})
        common = {"id": "goal", "action": "count"}
        assert [web.receive() for _ in range(5)] == [
            {"op": "action_feedback", **common, "values": {"number": number, "padding": ""}}
            for number in range(1, 6)
        ]
        values = {"numbers": [1, 2, 3, 4, 5], "finished": {"sec": 0, "nanosec": 0}}
        ending = {"values": values, "status": GoalStatus.STATUS_SUCCEEDED, "result": True}
        assert web.receive() == {"op": "action_result", **common, **ending}


def test_feedback_comes_only_if_asked_for_and_answers_are_packed_as_asked(web):
    send_goal(web, 2, feedback=None, compression="cbor", action_type="simrig_test_msgs/Count")
    assert struct.unpack("<2i", web.receive()["values"]["numbers"].value) == (1, 2)
    send_goal(web, 2, feedback=False, fragment_size=20)
    parts = [web.receive()]
    parts += [web.receive() for _ in range(parts[0]["total"] - 1)]
    assert json.loads("".join(part["data"] for part in parts))["values"]["numbers"] == [1, 2]


def test_a_client_can_watch_the_feedback_of_other_clients_goals(server, web):
    with WebClient(server.port) as watcher:
        watcher.send("subscribe", topic="/count/_action/feedback")

        def seen():
            send_goal(web, 1, feedback=False)
            web.receive()
            return watcher.settle()

        assert wait_until(seen, "feedback")[0]["msg"]["feedback"]["number"] == 1


def test_an_aborted_goal_has_its_status_and_its_result(web):
    send_goal(web, 1, "abort", feedback=False)
    op = web.receive()
    assert (op["status"], op["result"]) == (GoalStatus.STATUS_ABORTED, True)
    assert op["values"]["numbers"] == [1]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"args": {"manner": "reject"}}, "/count rejected the goal"),
        ({"args": {"upto": 1}}, "did you mean 'up_to'"),
        ({"args": {"up_to": "three"}}, "args.up_to must be a whole number"),
        ({"action": "/absent"}, "there is no action server /absent"),
        ({"action": "/a b"}, "not a ROS name"),
        ({"action_type": None}, "needs the field 'action_type'"),
        ({"action_type": "nav2_msgs/action/Absent"}, "is not installed"),
        ({"action_type": "std_msgs/msg/String"}, "names no action type"),
        ({"action_type": REST, "args": None}, f"/count has the type {COUNT}, not {REST}"),
        ({"feedback": "yes"}, "feedback must be true or false"),
        ({"compression": "png"}, "not support png"),
    ],
)
def test_a_goal_that_cannot_start_gets_a_result_that_says_why(web, fields, expected):
    send_goal(web, **fields)
    assert expected in failure(web)
    send_goal(web)
    assert web.receive()["status"] == GoalStatus.STATUS_SUCCEEDED


def test_a_cancel_ends_only_the_goal_of_that_client_with_that_id(server, web):
    hold(web, id="kept")
    hold(web)
    with WebClient(server.port) as other:
        other.send("set_level", level="warning")
        other.send("cancel_action_goal", id="kept", action="/count")
        assert "no such goal" in other.receive()["msg"]
        hold(other)
        web.send("cancel_action_goal", id="goal", action="count")
        op = web.receive()
        assert (op["id"], op["status"], op["result"]) == ("goal", GoalStatus.STATUS_CANCELED, True)

        # This is how roslib cancels all goals.
        assert len(other.call("/count/_action/cancel_goal")["goals_canceling"]) == 2
        assert web.receive()["id"] == "kept"


def test_a_cancel_straight_after_its_goal_is_not_lost_even_if_the_client_leaves(server, counter):
    with WebClient(server.port) as hasty:
        send_goal(hasty, 7, "hold", feedback=False)
        hasty.send("cancel_action_goal", id="goal", action="/count")
    counter.wait_for_line(lambda line: line == "canceled 7", 30)


def test_a_refused_cancel_is_reported_and_can_be_repeated(web):
    hold(web, "stubborn")
    web.send("cancel_action_goal", id="goal", action="/count")
    assert "/count refused to cancel the goal" in web.error()
    web.send("cancel_action_goal", id="goal", action="/count")
    assert web.receive()["status"] == GoalStatus.STATUS_CANCELED


def test_a_goal_outlives_its_client_and_the_server_lets_go_of_it(server, web, name):
    with counting_server(server, name):
        wait_for_action(web, name)
        with WebClient(server.port) as leaving:
            hold(leaving, action=name)
        feedback = f"{name}/_action/feedback"
        wait_until(lambda: server.ros.node.count_subscribers(feedback), "the feedback's reader")
        wait_until(lambda: not server.ros.node.count_subscribers(feedback), "the reader's end", 90)
        assert len(web.call(f"{name}/_action/cancel_goal")["goals_canceling"]) == 1


def test_a_caller_is_told_when_the_server_stops(server, web, name):
    with counting_server(server, name):
        wait_for_action(web, name)
        hold(web, action=name)
    assert f"the server of {name} ended before the goal did" in failure(web)


def test_a_caller_is_told_when_the_server_is_killed_even_if_another_takes_its_place(
    server, web, name
):
    with counting_server(server, name) as first:
        wait_for_action(web, name)
        hold(web, action=name)
        first.process.kill()
    with counting_server(server, name):
        assert f"the server of {name} " in failure(web)
        send_goal(web, action=name)
        assert web.receive()["status"] == GoalStatus.STATUS_SUCCEEDED


def test_the_server_stops_cleanly_with_goals_under_way():
    with Server(env=action_types(TESTS).env) as brief, WebClient(brief.port) as web:
        web.send("advertise_action", action="/count", type=COUNT)
        send_goal(web)
        assert web.receive()["op"] == "send_action_goal"
        assert brief.program.stop() == 0
        assert "Traceback" not in brief.program.output


def test_goals_are_limited_and_a_burst_of_them_arrives_whole_and_in_order(web, counter):
    numbers, earlier = range(limits.GOALS), len(counter.lines)
    for number in numbers:
        send_goal(web, number, "hold", id=number, feedback=False)
    send_goal(web)
    assert f"may wait for {limits.GOALS} goals" in failure(web)
    for number in numbers:
        web.send("cancel_action_goal", id=number, action="/count")
    results = [web.receive() for _ in numbers]
    assert {(op["id"], len(op["values"]["numbers"]), op["status"]) for op in results} == {
        (number, number, GoalStatus.STATUS_CANCELED) for number in numbers
    }
    began = [line for line in counter.lines[earlier:] if line.startswith("began")]
    assert began == [f"began {number}" for number in numbers]


def test_feedback_does_not_pile_up_for_a_client_that_does_not_read(server, web, counter):
    with WebClient(server.port, max_queue=1) as stalled:
        earlier = len(counter.lines)
        send_goal(stalled, 0, "flood")
        wait_until(lambda: counter.lines[earlier:].count("flood") >= 400, "40 MB of feedback")
        web.call("/count/_action/cancel_goal")
        ops = [stalled.receive()]
        while ops[-1]["op"] == "action_feedback":
            ops.append(stalled.receive())
    assert ops[-1]["status"] == GoalStatus.STATUS_CANCELED
    assert 1 < len(ops) < 200  # The sockets' own buffers hold some.


@pytest.mark.parametrize(
    ("lists", "argument"),
    [
        ({"allow_topics": ["/open/*"]}, "allow_topics"),
        ({"allow_services": ["/open/*"]}, "allow_services"),
        ({"allow_services": ["/open/*", "/shut", "/shut/_action/send_goal"]}, "allow_services"),
    ],
)
def test_an_action_needs_all_its_parts_in_the_allow_lists(lists, argument):
    with (
        Server(env=action_types(TESTS).env, **lists) as guarded,
        counting_server(guarded, "/shut") as shut,
        counting_server(guarded, "/open/count"),
        WebClient(guarded.port) as web,
    ):
        wait_for_action(web, "/open/count")
        wait_until(lambda: len(web.call("/rosapi/nodes")["nodes"]) == 4, "both counters")
        send_goal(web, action="/open/count")
        assert web.receive()["status"] == GoalStatus.STATUS_SUCCEEDED

        send_goal(web, action="shut")
        assert f"is not in the server's {argument}" in failure(web)
        web.send("advertise_action", action="/mine", type=COUNT)
        assert argument in web.error()
        web.call("/shut/_action/send_goal", succeeds=False)
        assert web.call("/rosapi/action_servers") == {"action_servers": ["/open/count"]}
        assert web.call("/rosapi/action_type", ["/shut"]) == {"type": ""}
        assert "began" not in shut.output
