"""Clients that stall or die cost the server, and the other clients, nothing."""

import threading
import time

import psutil
from std_msgs.msg import String
from websockets.frames import Frame, Opcode

from simrig_core.files import MEBIBYTE
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests.rosbridge import CameraFeed, Server, StalledClient, WebClient

SUBSCRIPTION = {"topic": CameraFeed.TOPIC, "type": CameraFeed.TYPE}


def frame_number(client):
    return client.message()["header"]["stamp"]["sec"]


def test_a_client_that_stops_reading_for_30_s_leaves_memory_flat_and_another_fresh():
    with (
        Server() as server,
        StalledClient(server.port, **SUBSCRIPTION) as stalled,
        WebClient(server.port) as fresh,
    ):
        feed = CameraFeed(server.ros)
        fresh.send("subscribe", **SUBSCRIPTION, compression="cbor")
        fresh.settle()
        feed.wait_for_subscriber()
        sizes, start = [], time.monotonic()
        while time.monotonic() - start < 30 or feed.count < 300:
            feed.publish()
            assert frame_number(fresh) == feed.count
            sizes.append(psutil.Process(server.pid).memory_info().rss)
            time.sleep(max(0.0, start + feed.count / 30 - time.monotonic()))
        # Keeping what the stalled client missed would take at least 175 MiB.
        assert max(sizes[100:]) - sizes[100] < 16 * MEBIBYTE

        late = [frame_number(stalled)]
        while late[-1] < feed.count:
            late.append(frame_number(stalled))
        assert len(late) < 30
        assert late[-4:] == list(range(feed.count - 3, feed.count + 1))


def test_dead_connections_are_dropped_and_quiet_ones_are_not():
    with Server(dead_after=3.0) as server, WebClient(server.port) as quiet:
        words = server.ros.node.create_publisher(String, "/words", qos.STREAM)
        with StalledClient(server.port, topic="/words", type="std_msgs/msg/String"):
            wait_until(words.get_subscription_count, "the subscription")

            def is_dropped():
                words.publish(String(data="hello"))
                return not words.get_subscription_count()

            wait_until(is_dropped, "the server to drop the client that answers no ping")
        assert quiet.settle() == []


def test_a_client_that_reads_its_replies_late_loses_none_and_delays_nobody():
    count = 20_000  # Some 5 MiB of errors: more than the server holds for a client.
    with Server() as server, WebClient(server.port, max_queue=1) as late:
        frames = (Frame(Opcode.TEXT, b'{"op":"?","id":%d}' % number) for number in range(count))
        requests = b"".join(frame.serialize(mask=True) for frame in frames)
        sender = threading.Thread(target=late.socket.socket.sendall, args=(requests,))
        sender.start()
        with WebClient(server.port) as other:
            for _ in range(200):
                assert other.settle() == []
        assert [late.receive()["id"] for _ in range(count)] == list(range(count))
        sender.join()
