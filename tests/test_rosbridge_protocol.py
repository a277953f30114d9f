"""The server's ops, against real rclpy nodes and with no simulation."""

import base64
import itertools
import json
import math
import random
import struct
import time

import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from roboy_communication_middleware.msg import JointCommand, Position
from roboy_communication_simulation.msg import ExternalForce, Pose
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Int32, String
from std_srvs.srv import SetBool, Trigger
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_stamp
from simrig_tests.actions import COUNT, REST
from simrig_tests.rosbridge import Server, WebClient
from simrig_web import limits

INT = "std_msgs/msg/Int32"


def publisher_for(server, web, topic, kind, profile=qos.COMMANDS):
    """Return a publisher that the subscriptions which `web` has asked for will hear."""
    assert web.settle() == []
    publisher = server.ros.node.create_publisher(kind, topic, profile)
    wait_until(publisher.get_subscription_count, "the server's subscription")
    return publisher


def test_the_unity_client_gets_images_as_it_reads_them(server, web):
    web.socket.send(
        '{"op": "subscribe", "topic": "/zed/rgb/image_raw_color", "type": "sensor_msgs/Image"}'
    )
    publisher = publisher_for(server, web, "/zed/rgb/image_raw_color", Image)
    pixels = bytes(range(256)) * (1280 * 720 * 3 // 256)
    image = Image(height=720, width=1280, encoding="bgr8", step=3840, data=pixels)
    image.header.stamp = to_stamp(12.5)
    with WebClient(server.port) as modern:
        modern.send("subscribe", topic="/zed/rgb/image_raw_color", type="sensor_msgs/msg/Image")
        modern.settle()
        publisher.publish(image)
        publisher.publish(image)
        plain = modern.message()
    first, second = web.message(), web.message()
    assert list(first) == ["encoding", "height", "header", "step", "data", "width", "is_bigendian"]
    assert base64.b64decode(list(first.values())[4]) == pixels
    assert first["header"]["stamp"] == {
        "secs": 12, "nsecs": 500_000_000, "sec": 12, "nanosec": 500_000_000,
    }  # fmt: skip
    assert second["header"]["seq"] == first["header"]["seq"] + 1
    assert plain["header"] == {"stamp": {"sec": 12, "nanosec": 500_000_000}, "frame_id": ""}


def test_the_unity_clients_other_exchanges(server, web):
    ros, resets = server.ros, []

    def reset(request, response):
        resets.append(request)
        return Trigger.Response(success=True)

    ros.node.create_service(Trigger, "/roboy/reset_world", reset)
    joints = ros.listen("/roboy/middleware/JointCommand", JointCommand)
    position = ros.listen("/roboy/middleware/Position", Position)
    force = ros.listen("/roboy/external_force", ExternalForce)
    web.wait_for_topic("/roboy/external_force")
    for text in (
        '{"op": "subscribe", "topic": "roboy/simulation/pabi_pose",'
        ' "type": "roboy_communication_simulation/Pose"}',
        '{"op": "advertise", "topic": "/roboy/middleware/JointCommand",'
        ' "type": "/roboy_communication_middleware/JointCommand"}',
        '{"op": "advertise", "topic": "/roboy/middleware/Position",'
        ' "type": "roboy_communication_middleware/Position"}',
        '{"op": "advertise", "topic": "/roboy/external_force",'
        ' "type": "roboy_communication_simulation/ExternalForce"}',
        '{"op": "publish", "topic": "/roboy/middleware/JointCommand", "msg":'
        ' {"link_name" : ["neck_3", "neck_4", "spine_1"], "angle" : [6.25, 0, -1]}}',
        '{"op": "publish", "topic": "/roboy/middleware/Position", "msg": {"x":1,"y":0,"z":5E-01}}',
        '{"op": "publish", "topic": "/roboy/external_force", "msg": {"name": "hip", "x": 0,'
        ' "y": 0, "z": 0, "f_x": 20, "f_y": 0, "f_z": 0, "duration": 100}}',
        '{"op": "call_service", "service": "/roboy/reset_world"}',
    ):
        web.socket.send(text)
    assert web.receive() == {
        "op": "service_response",
        "service": "/roboy/reset_world",
        "values": {"success": True, "message": ""},
        "result": True,
    }
    assert len(resets) == 1
    assert list(joints.latest().angle) == [6.25, 0.0, -1.0]
    assert position.latest() == Position(x=1.0, z=0.5)
    assert force.latest() == ExternalForce(name="hip", f_x=20.0, duration=100)

    poses = publisher_for(server, web, "/roboy/simulation/pabi_pose", Pose)
    poses.publish(Pose(name=["hip"], x=[0.5]))
    op = web.receive()
    assert (op["topic"], op["msg"]["x"]) == ("roboy/simulation/pabi_pose", [0.5])

    web.socket.send('{"op": "unsubscribe", "topic": "roboy/simulation/pabi_pose"}')
    web.socket.send('{"op": "unadvertise", "topic": "/roboy/middleware/Position"}')
    wait_until(lambda: not poses.get_subscription_count(), "the subscription's end")
    wait_until(lambda: not ros.node.count_publishers("/roboy/middleware/Position"), "unadvertise")
    assert web.settle() == []


def test_each_compression_carries_the_same_message(server, web, name):
    message = JointState(name=["a", "ü"], position=[0.1, math.inf])
    server.ros.node.create_publisher(JointState, name, qos.LATCHED).publish(message)
    web.wait_for_topic(name)
    got = {}
    for compression in ("none", "cbor", "cbor-raw"):
        web.send("subscribe", topic=name, compression=compression)
        got[compression] = web.message()
        web.send("unsubscribe", topic=name)
    assert (got["none"]["name"], got["none"]["position"]) == (["a", "ü"], [0.1, None])
    typed = got["cbor"]["position"]
    assert (typed.tag, struct.unpack("<2d", typed.value)) == (86, (0.1, math.inf))
    assert set(got["cbor-raw"]) == {"bytes", "secs", "nsecs"}
    assert deserialize_message(got["cbor-raw"]["bytes"], JointState) == message


def test_later_publishers_of_every_qos_are_heard_once_each(server, web, name):
    web.send("subscribe", topic=name, type=INT)
    web.settle()
    kinds = itertools.product(
        (ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE),
        (DurabilityPolicy.VOLATILE, DurabilityPolicy.TRANSIENT_LOCAL),
    )
    numbers, heard = itertools.count(), []
    for reliability, durability in kinds:
        profile = QoSProfile(depth=1, reliability=reliability, durability=durability)
        publisher = server.ros.node.create_publisher(Int32, name, profile)
        first = next(numbers)

        def is_heard(publisher=publisher, first=first):
            publisher.publish(Int32(data=next(numbers)))
            heard.extend(op["msg"]["data"] for op in web.settle())
            return sum(number > first for number in heard) >= 30

        wait_until(is_heard, f"a {reliability.name} {durability.name} publisher")
    assert len(heard) == len(set(heard))


def test_each_new_client_gets_what_every_latched_publisher_holds(server, web, name):
    publishers = [server.ros.node.create_publisher(Int32, name, qos.LATCHED) for _ in range(2)]
    for publisher, number in ((0, 0), (0, 1), (1, 2)):
        publishers[publisher].publish(Int32(data=number))
    web.send("subscribe", topic=name, type=INT)
    assert {web.message()["data"], web.message()["data"]} == {1, 2}
    with WebClient(server.port) as second:
        second.send("subscribe", topic=name)
        assert {second.message()["data"], second.message()["data"]} == {1, 2}
        publishers[0].publish(Int32(data=3))
        assert second.message() == web.message() == {"data": 3}


def test_a_client_can_latch(server, web, name):
    web.send("advertise", topic=name, type="std_msgs/String", latch=True, queue_size=100)
    web.send("publish", topic=name, msg={"data": "kept"})
    web.settle()
    assert server.ros.listen(name, String, qos.LATCHED).latest().data == "kept"


def test_a_burst_from_a_client_that_leaves_at_once_arrives_in_order(server, name):
    listener = server.ros.listen(name, Int32, qos.COMMANDS, keep=100)
    with WebClient(server.port) as web:
        web.wait_for_topic(name)
        for number in range(50):
            web.send("publish", topic=name, msg={"data": number})
    listener.latest(lambda message: message.data == 49)
    assert [message.data for message in listener.messages] == list(range(50))


def test_the_throttle_keeps_its_gap_and_the_queue_its_newest(server, web, name):
    web.send("subscribe", id="slow", topic=name, type=INT, throttle_rate=3_600_000, queue_length=3)
    publisher = publisher_for(server, web, name, Int32)
    with WebClient(server.port) as witness:
        witness.send("subscribe", topic=name)
        witness.settle()
        for number in range(10):
            publisher.publish(Int32(data=number))
        assert [witness.message()["data"] for _ in range(10)] == list(range(10))
    assert [op["msg"]["data"] for op in web.settle()] == [0]

    start = time.monotonic()
    web.send("subscribe", id="fast", topic=name, throttle_rate=100)
    assert [web.message()["data"] for _ in range(3)] == [7, 8, 9]
    assert time.monotonic() - start >= 0.2

    web.send("unsubscribe", id="slow", topic=name)
    web.settle()
    publisher.publish(Int32(data=10))
    assert web.message() == {"data": 10}


def test_fragments_go_both_ways(web, name):
    text = "naïve 🤖 " * 40
    web.send("subscribe", topic=name, type="std_msgs/msg/String", fragment_size=50)
    whole = json.dumps({"op": "publish", "topic": name, "msg": {"data": text}})
    for number in (2, 0, 1):
        data = (whole[:10], whole[10:99], whole[99:])[number]
        web.send("fragment", id="f", num=number, total=3, data=data)
    parts = [web.receive()]
    parts += [web.receive() for _ in range(parts[0]["total"] - 1)]
    assert [part["num"] for part in parts] == list(range(len(parts)))
    assert max(len(part["data"]) for part in parts) == 50
    assert json.loads("".join(part["data"] for part in parts))["msg"] == {"data": text}


def test_a_service_takes_args_by_name_or_in_order(server, web, name):
    server.ros.node.create_service(SetBool, name, lambda q, _: SetBool.Response(success=q.data))
    assert web.call(name, {"data": True})["success"] is True
    assert web.call(name.lstrip("/"), [True], type="std_srvs/SetBool")["success"] is True
    assert web.call(name, compression="cbor")["success"] is False
    assert "did you mean 'data'" in web.call(name, {"date": True}, succeeds=False)
    assert "std_srvs/srv/SetBool" in web.call(name, type="std_srvs/Trigger", succeeds=False)
    assert "there is no service /absent" in web.call("/absent", succeeds=False)


def test_a_client_serves_ros_and_other_clients(server, web, name):
    with WebClient(server.port) as provider:
        provider.send("advertise_service", service=name, type="std_srvs/SetBool")
        caller = server.ros.node.create_client(SetBool, name)
        wait_until(caller.service_is_ready, "the client's service")
        futures = [caller.call_async(SetBool.Request(data=data)) for data in (True, False)]
        for call in reversed([provider.receive(), provider.receive()]):
            values = {"message": str(call["args"]["data"])}
            provider.send("service_response", id=call["id"], service=name, values=values)
        wait_until(lambda: all(future.done() for future in futures), "both answers")
        assert [future.result().message for future in futures] == ["True", "False"]

        assert "no answer in 0.2 s" in web.call(name, timeout=0.2, succeeds=False)
        provider.receive()
        left = caller.call_async(SetBool.Request())
        provider.receive()
    wait_until(left.done, "an answer to the call that was left")
    assert not left.result().success
    wait_until(lambda: not caller.service_is_ready(), "the service's end")


def test_the_time_is_the_simulations_once_there_is_one(server, web, name):
    assert web.call("/rosapi/get_time")["time"]["sec"] == pytest.approx(time.time(), abs=60)
    clock = server.ros.node.create_publisher(Clock, "/clock", qos.STREAM)

    def is_followed():
        clock.publish(Clock(clock=to_stamp(42)))
        return web.call("/rosapi/get_time")["time"]["secs"] == 42

    wait_until(is_followed, "the server to follow /clock")
    web.send("subscribe", topic=name, type="geometry_msgs/msg/PointStamped")
    web.send("publish", topic=name, msg={})
    assert web.message()["header"]["stamp"] == {"sec": 42, "nanosec": 0}


def test_the_clock_is_followed_only_for_clients_and_is_right_from_their_first_request():
    with Server() as server:
        clock, tick = server.ros.node.create_publisher(Clock, "/clock", qos.STREAM), Clock()
        with WebClient(server.port) as web:
            web.wait_for_topic("/clock")
            wait_until(clock.get_subscription_count, "the server to follow /clock")
        server.ros.node.create_timer(0.05, lambda: clock.publish(tick))
        for seconds in (42, 7):
            wait_until(lambda: not clock.get_subscription_count(), "the server to leave /clock")
            tick.clock = to_stamp(seconds)
            with WebClient(server.port) as web:
                assert web.call("/rosapi/get_time")["time"]["sec"] == seconds
                wait_until(clock.get_subscription_count, "the server to follow /clock")


@pytest.mark.parametrize(
    ("op", "fields", "expected"),
    [
        ("subscrbe", {}, "did you mean 'subscribe'"),
        ("send_action_goal", {}, "needs the field 'action'"),
        ("advertise_action", {"action": "/a", "type": INT}, "names no action type"),
        ("action_feedback", {"action": "/a"}, "does not advertise /a"),
        ("subscribe", {}, "needs the field 'topic'"),
        ("subscribe", {"topic": "/a b", "type": INT}, "not a ROS name"),
        ("subscribe", {"topic": "/unknown"}, "needs its type"),
        ("subscribe", {"topic": "/a", "type": "std_msgs/Absent"}, "not installed"),
        ("subscribe", {"topic": "/a", "type": INT, "compression": "png"}, "not support png"),
        ("subscribe", {"topic": "/a", "type": INT, "throttle_rate": -1}, "throttle_rate must"),
        ("subscribe", {"topic": "/rosout", "type": INT}, "has the type rcl_interfaces/msg/Log"),
        ("advertise", {"topic": "/rosout", "type": INT}, "has the type rcl_interfaces/msg/Log"),
        ("advertise", {"topic": "/scene", "type": "visualization_msgs/MarkerArray"}, "cannot"),
        ("publish", {"topic": "/rosout", "msg": {"levle": 1}}, "did you mean 'level'"),
        ("publish", {"topic": "/rosout", "msg": {"level": 256}}, "msg.level must be a whole"),
        ("service_response", {"service": "/a"}, "does not advertise /a"),
    ],
)
def test_a_bad_request_gets_an_error_with_its_id(web, op, fields, expected):
    web.send(op, id=7, **fields)
    (status,) = web.settle()
    assert (status["op"], status["level"], status["id"]) == ("status", "error", 7)
    assert expected in status["msg"]


def test_no_sequence_of_nearly_right_requests_breaks_the_server(server, web, name):
    chance = random.Random(5)
    names = [name, name.lstrip("/"), f"{name}_2"]
    fitting = {
        "id": ["a", "b", 1],
        "topic": names,
        "service": [*names, "/rosapi/message_details", "/rosapi/get_param", "/rosapi/topic_type"],
        "action": names,
        "type": [
            INT,
            "std_msgs/Int32",
            "std_msgs/String",
            "std_srvs/Trigger",
            "std_srvs/SetBool",
            COUNT,
            REST,
        ],
        "action_type": [COUNT, REST],
        "qos": [None, {}, {"durability": "transient_local"}, {"depth": 1, "deadline": 1}],
        "status": [4, 5],
        "feedback": [False, True],
        "msg": [{}, {"data": 1}, {"data": "one"}],
        "args": [None, {}, [INT], {"data": True}],
        "values": [{"success": True}],
        "compression": ["none", "cbor", "cbor-raw"],
        "latch": [False, True],
        "result": [False, True],
        "data": ["{", "}"],
        "level": ["info", "warning", "error"],
        **{key: [0, 1, 2] for key in ("throttle_rate", "queue_length", "queue_size")},
        **{key: [0, 1, 2] for key in ("num", "total")},
    }
    misfits = [None, True, -1, 0.5, 1e300, 2**70, math.nan, "", "/", "\0", "\ud800", [[]], {"": 1}]
    ops = ["publish", "call_service", "service_response", "fragment", "set_level"]
    ops += ["send_action_goal", "cancel_action_goal", "action_feedback", "action_result"]
    for undone in ("subscribe", "advertise", "advertise_service", "advertise_action"):
        ops += [undone, f"un{undone}"]
    replies = []
    for _ in range(80):
        with WebClient(server.port) as erratic:
            for _ in range(40):
                fields = {
                    key: chance.choice(values if chance.random() < 0.9 else misfits)
                    for key, values in fitting.items()
                }
                erratic.send(chance.choice(ops), timeout=0.05, **fields)
            replies += erratic.settle()
    assert {"status", "service_response", "action_result"} <= {reply["op"] for reply in replies}
    assert [reply for reply in replies if "internal error" in str(reply)] == []
    assert web.settle() == []


def test_only_errors_are_reported_unless_the_client_asks(web):
    for level, count in ((None, 1), ("warning", 2), ("none", 0)):
        if level:
            web.send("set_level", level=level)
        web.send("unsubscribe", topic="/never")
        web.socket.send("{")
        assert len(web.settle()) == count


def test_a_wrong_guess_at_a_type_does_not_lock_others_out(server, web, name):
    web.send("subscribe", topic=name, type=INT)
    web.settle()
    server.ros.node.create_publisher(String, name, qos.LATCHED).publish(String(data="right"))
    assert "has the type std_msgs/msg/String" in web.error()
    wait_until(lambda: not server.ros.node.count_subscribers(name), "the wrong reader's end")
    web.send("subscribe", topic=name)
    assert web.message() == {"data": "right"}


def test_subscriptions_and_advertisements_are_limited(web, name):
    for number in range(limits.SUBSCRIPTIONS + 1):
        web.send("subscribe", id=number, topic=name, type=INT)
    for number in range(limits.ADVERTISEMENTS + 1):
        web.send("advertise", id=number, topic=f"{name}_{number}", type=INT)
    assert [op["id"] for op in web.settle()] == [limits.SUBSCRIPTIONS, limits.ADVERTISEMENTS]


def test_an_oversized_request_closes_only_its_own_connection(server, web):
    def overdo():
        with WebClient(server.port) as greedy:
            greedy.socket.send(" " * (limits.REQUEST_BYTES + 1))
            greedy.receive()

    with pytest.raises(ConnectionClosedError, match="1009"):
        overdo()
    web.socket.send([b'{"op": "call_service", ', b'"service": "/rosapi/nodes"}'])
    assert web.receive()["result"]


def test_clients_are_limited(server):
    clients = [WebClient(server.port) for _ in range(limits.CLIENTS)]
    try:
        with pytest.raises(InvalidStatus, match="503"):
            WebClient(server.port)
    finally:
        for client in clients:
            client.__exit__()
    with WebClient(server.port) as web:
        assert web.settle() == []


def test_a_request_whose_time_has_passed_is_dropped(server, web, name):
    web.send("ping", id="a")
    pong = web.receive()
    assert (pong["op"], pong["id"]) == ("pong", "a")
    with server.ros.listen(name, String, keep=10) as heard:
        web.send("advertise", topic=name, type="std_msgs/msg/String")

        def hears_what_is_in_time():
            web.send("publish", topic=name, msg={"data": "late"}, expires=pong["time"])
            assert web.error() == "publish: it came too late, and was dropped"
            web.send("publish", topic=name, msg={"data": "fresh"}, expires=pong["time"] + 600)
            return heard.count > 1

        wait_until(hears_what_is_in_time, "a message")
        assert {message.data for message in heard.messages} == {"fresh"}
    assert "too late" in web.call("/rosapi/topics", succeeds=False, expires=pong["time"])
