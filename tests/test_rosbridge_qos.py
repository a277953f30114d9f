"""The `qos` of clients' subscriptions and advertisements, against real rclpy nodes."""

import signal
import sys
import time

import pytest
from nav_msgs.msg import OccupancyGrid
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Int32

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests.rosbridge import WebClient
from simrig_tests.run import Program

INT = "std_msgs/msg/Int32"
RELIABLE, BEST_EFFORT = ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT
KEPT, VOLATILE = DurabilityPolicy.TRANSIENT_LOCAL, DurabilityPolicy.VOLATILE
ALL_THAT_IS_KEPT = QoSProfile(depth=100, durability=KEPT)


def only_profile(find, topic):
    """Return the QoS that DDS reports for a topic's one publisher, or its one subscriber."""
    return wait_until(lambda: len(ends := find(topic)) == 1 and ends[0], topic).qos_profile


def seconds(duration):
    """Return None for an endless one."""
    return round(duration.nanoseconds / 1e9, 6) if duration.nanoseconds < 2**62 else None


def first_heard(web, publish):
    """Publish 1 until the client hears something, and return the first number that it hears."""
    return wait_until(lambda: publish(1) or web.settle(), "a message")[0]["msg"]["data"]


@pytest.mark.parametrize("options", [{}, {"latch": False, "queue_size": 100}])
def test_a_map_reaches_a_transient_local_subscriber(server, web, name, options):
    maps = server.ros.listen(name, OccupancyGrid, qos.LATCHED)
    web.wait_for_topic(name)
    web.send("advertise", topic=name, type="nav_msgs/msg/OccupancyGrid", **options)
    web.send("publish", topic=name, msg={"data": [0, 100, -1]})
    assert list(maps.latest().data) == [0, 100, -1]


@pytest.mark.parametrize("op", ["advertise", "publish"])
def test_a_late_subscriber_gets_as_many_messages_as_the_qos_keeps(server, web, name, op):
    web.send(op, topic=name, type=INT, qos={"durability": "transient_local", "depth": 3}, msg={})
    for number in range(1, 6):
        web.send("publish", topic=name, msg={"data": number})
    assert web.settle() == []
    late = server.ros.listen(name, Int32, ALL_THAT_IS_KEPT, keep=10)
    late.latest(lambda message: message.data == 5)
    assert [message.data for message in late.messages] == [3, 4, 5]


def test_ordinary_subscribers_get_no_command_from_before_their_time(server, web, name):
    def publish(number):
        web.send("publish", topic=name, type=INT, msg={"data": number})

    publish(0)
    web.settle()
    volatile = server.ros.listen(name, Int32, keep=1000)
    with WebClient(server.port) as second:
        second.send("subscribe", topic=name, type=INT)
        assert first_heard(second, publish) == 1
    wait_until(lambda: publish(1) or web.settle() or volatile.count, "a command")
    assert volatile.messages[0].data == 1


def test_a_transient_local_subscriber_gets_no_command_older_than_a_second(server, web, name):
    web.send("publish", topic=name, type=INT, msg={"data": 0})
    web.settle()
    expiry = time.monotonic() + 1.5
    wait_until(lambda: time.monotonic() > expiry, "the lifespan to pass")
    durable = server.ros.listen(name, Int32, ALL_THAT_IS_KEPT, keep=10)
    wait_until(lambda: web.call("/rosapi/subscribers", [name])["subscribers"], "the subscriber")
    web.send("publish", topic=name, msg={"data": 1})
    durable.latest(lambda message: message.data == 1)
    assert [message.data for message in durable.messages] == [1]


BUSY = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCONT})  # Before any thread starts.
import rclpy, std_msgs.msg

def hear(message):
    print(message.data, flush=True)
    if message.data < 0:
        signal.sigwait({signal.SIGCONT})

rclpy.init()
node = rclpy.create_node("busy")
node.create_subscription(std_msgs.msg.Int32, sys.argv[1], hear, 100)
rclpy.spin(node)
"""

LOOPBACK_UDP_ALONE = """
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors><transport_descriptor>
    <transport_id>udp</transport_id><type>UDPv4</type>
    <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
  </transport_descriptor></transport_descriptors>
  <participant profile_name="udp" is_default_profile="true"><rtps>
    <userTransports><transport_id>udp</transport_id></userTransports>
    <useBuiltinTransports>false</useBuiltinTransports>
    <builtin><initialPeersList>
      <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
    </initialPeersList></builtin>
  </rtps></participant>
</profiles>
"""


@pytest.mark.parametrize("how", ["in a callback", "stopped"])
def test_a_subscriber_that_is_busy_for_longer_than_the_lifespan_misses_nothing(
    server, web, name, tmp_path, how
):
    env = dict(server.env)
    if how == "stopped":
        # Fast DDS's watchdog takes a stopped process for dead after a second or more, and throws
        # its queue in shared memory away. A socket's queue is the kernel's, and stays.
        (profile := tmp_path / "udp.xml").write_text(LOOPBACK_UDP_ALONE)
        env["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(profile)
        env["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"  # LOCALHOST adds shared memory.
    with Program(sys.executable, "-c", BUSY, name, env=env) as busy:
        web.send("advertise", topic=name, type=INT)
        wait_until(
            lambda: web.send("publish", topic=name, msg={}) or "0" in busy.lines, "a message"
        )
        web.send("publish", topic=name, msg={"data": -1})
        try:
            busy.wait_for_line(lambda line: line == "-1", 30)
            if how == "stopped":
                busy.process.send_signal(signal.SIGSTOP)
            for number in (1, 2, 3):
                web.send("publish", topic=name, msg={"data": number})
            web.settle()
            expiry = time.monotonic() + 1.5
            wait_until(lambda: time.monotonic() > expiry, "the lifespan to pass")
            assert busy.lines[-1] == "-1"
        finally:
            busy.process.send_signal(signal.SIGCONT)
        busy.wait_for_line(lambda line: line == "3", 30)
        assert busy.lines[-4:] == ["-1", "1", "2", "3"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (RELIABLE, KEPT, None, 1)),
        ({"latch": True}, (RELIABLE, KEPT, None, None)),
        ({"latch": True, "qos": {"durability": "volatile"}}, (RELIABLE, VOLATILE, None, None)),
        (
            {"qos": {"reliability": "BEST_EFFORT", "durability": "volatile", "deadline": 0.25}},
            (BEST_EFFORT, VOLATILE, 0.25, None),
        ),
        (
            {"qos": {"durability": "transient_local", "lifespan": {"secs": 2, "nsecs": 5 * 10**8}}},
            (RELIABLE, KEPT, None, 2.5),
        ),
        (
            {"qos": {"history": "keep_all", "durability": "volatile", "liveliness": "automatic"}},
            (RELIABLE, VOLATILE, None, None),
        ),
        (
            {"qos": {"durability": "volatile", "deadline": "infinite", "lifespan": 2**40}},
            (RELIABLE, VOLATILE, None, None),
        ),
    ],
)
def test_the_publisher_offers_what_was_asked_for(server, web, name, options, expected):
    web.send("advertise", topic=name, type=INT, **options)
    assert web.settle() == []
    got = only_profile(server.ros.node.get_publishers_info_by_topic, name)
    assert (
        got.reliability,
        got.durability,
        *map(seconds, (got.deadline, got.lifespan)),
    ) == expected


def test_a_best_available_publisher_suits_the_subscriber_that_is_there(server, web, name):
    profile = QoSProfile(depth=1, durability=KEPT, deadline=Duration(seconds=30))
    listener = server.ros.listen(name, Int32, profile)
    web.wait_for_topic(name)
    best = dict.fromkeys(("reliability", "durability", "deadline"), "best_available")
    web.send("publish", topic=name, qos=best, msg={"data": 7})
    assert listener.latest().data == 7


def test_a_new_qos_replaces_the_publisher_and_a_plain_advertisement_does_not(server, web, name):
    web.send("advertise", id=1, topic=name, type=INT)
    web.send("advertise", id=2, topic=name, type=INT, qos={"reliability": "best_effort"})
    web.send("advertise", id=3, topic=name, type=INT)
    assert web.settle() == []

    def reliabilities():
        ends = server.ros.node.get_publishers_info_by_topic(name)
        return [end.qos_profile.reliability for end in ends]

    wait_until(lambda: reliabilities() == [BEST_EFFORT], "the second publisher alone")


def test_each_client_has_its_own_qos(server, web, name):
    publisher = server.ros.node.create_publisher(Int32, name, qos.LATCHED)
    publisher.publish(Int32(data=0))
    web.wait_for_topic(name)
    with WebClient(server.port) as durable, WebClient(server.port) as best:
        web.send("subscribe", topic=name, qos={"durability": "volatile"})
        web.settle()
        durable.send("subscribe", topic=name, qos={"durability": "transient_local"})
        best.send("subscribe", topic=name, qos={"durability": "best_available"})
        assert durable.message() == best.message() == {"data": 0}
        assert first_heard(web, lambda number: publisher.publish(Int32(data=number))) == 1


def test_the_reader_asks_for_what_each_subscription_did_until_that_ends(server, web, name):
    find = server.ros.node.get_subscriptions_info_by_topic
    first = {"reliability": "best_effort", "deadline": 2}
    web.send("subscribe", id="first", topic=name, type=INT, qos=first)
    got = only_profile(find, name)
    assert (got.reliability, got.durability, seconds(got.deadline)) == (BEST_EFFORT, VOLATILE, 2)

    web.send("subscribe", id="second", topic=name, qos={"durability": "transient_local"})
    wait_until(lambda: len(find(name)) == 2, "a second reader")
    web.send("unsubscribe", id="first", topic=name)
    assert only_profile(find, name).durability == KEPT
    web.send("unsubscribe", id="second", topic=name)
    wait_until(lambda: not find(name), "the last reader's end")


@pytest.mark.parametrize(
    "wish", [{"reliability": "reliable"}, {"durability": "transient_local"}, {"deadline": 1}]
)
def test_a_publisher_that_cannot_meet_the_qos_is_reported_and_not_heard(server, web, name, wish):
    publisher = server.ros.node.create_publisher(Int32, name, qos.ANY_PUBLISHER)
    web.send("set_level", level="warning")
    web.send("subscribe", topic=name, type=INT, qos=wish)
    status = web.receive()
    assert status["level"] == "warning"
    assert f"a publisher of {name} is not heard" in status["msg"]
    assert f"qos.{next(iter(wish))}" in status["msg"]
    with WebClient(server.port) as easy:
        easy.send("subscribe", topic=name)
        assert first_heard(easy, lambda number: publisher.publish(Int32(data=number))) == 1
    assert web.settle() == []


@pytest.mark.parametrize("op", ["subscribe", "advertise", "publish"])
@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ("reliable", 'qos must be an object, not "reliable"'),
        ({"durabilty": "volatile"}, "did you mean 'durability'"),
        ({"durability": "latched"}, "valid: best_available, transient_local, volatile"),
        ({"reliability": 1}, "qos.reliability must be a string"),
        ({"history": ""}, "unknown qos.history"),
        ({"depth": -1}, "qos.depth must be a number from 0 up"),
        ({"depth": 1.5}, "qos.depth must be a whole number"),
        ({"deadline": 1e-9}, "qos.deadline must be at least 0.001 s"),
        ({"lifespan": "best_available"}, "qos.lifespan must be seconds"),
        ({"lifespan": {"secs": 1}}, "an object with secs and nsecs"),
        ({"lifespan": {"secs": 1, "nsecs": -1}}, "qos.lifespan.nsecs must be"),
    ],
)
def test_a_bad_qos_is_named_and_nothing_is_made(web, name, op, wish, expected):
    web.send(op, topic=name, type=INT, qos=wish, msg={})
    assert expected in web.error()
    assert web.call("/rosapi/topic_type", [name]) == {"type": ""}
