"""The server's CPU time for a 640 x 480 rgb8 frame as JSON.

It is set beside pybase64 alone, a bare relay with no protocol, and the stock server if that is
installed.
"""

import contextlib
import statistics
import sys
import time
from functools import partial
from typing import Any

import pybase64
import rclpy
from sensor_msgs.msg import Image
from websockets.sync.server import serve

from simrig_bringup.installed import find_program
from simrig_core.waiting import WaitTimeoutError, wait_until
from simrig_ros import qos
from simrig_tests.benchmark import compare, cpu_seconds, taking_turns
from simrig_tests.rosbridge import CameraFeed, Reader, Server

ROUNDS, SECONDS = 3, 4
MOST_CLIENTS = 10


def relay_barely() -> None:
    """Send a client each serialized message as base64: no decoding, queue or check."""
    rclpy.init()
    node = rclpy.create_node("bare")

    def talk(client: Any) -> None:
        def send(data: bytes) -> None:
            client.send(b'{"op":"publish","msg":"%b"}' % pybase64.b64encode(data), text=True)

        node.create_subscription(Image, CameraFeed.TOPIC, send, qos.STREAM, raw=True)
        with contextlib.suppress(Exception):  # The client has left.
            rclpy.spin(node)

    port = node.declare_parameter("port", 0).value
    with contextlib.suppress(KeyboardInterrupt), serve(talk, "127.0.0.1", port) as server:
        server.serve_forever()


def pybase64_ms() -> float:
    """Return the CPU time of encoding one frame, as the server does it."""
    times = []
    for _ in range(200):
        start = time.thread_time()
        pybase64.b64encode(CameraFeed.PIXELS)
        times.append(time.thread_time() - start)
    return 1000 * statistics.median(times)


def measure(program: Any, rate: int, clients: int = 1) -> tuple[float, float]:
    """Return a server's CPU milliseconds for a frame, and the least share that a client got."""
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(Server(program))
        feed = CameraFeed(server.ros)
        subscription = {"topic": feed.TOPIC, "type": feed.TYPE}
        readers = [stack.enter_context(Reader(server.port, subscription)) for _ in range(clients)]
        while not all(reader.count >= 3 for reader in readers):
            feed.publish()
            time.sleep(0.25)
        time.sleep(0.5)
        for reader in readers:
            reader.count = 0

        frames, cpu_before, start = rate * SECONDS, cpu_seconds(server.pid), time.monotonic()
        for number in range(frames):
            time.sleep(max(0.0, start + number / rate - time.monotonic()))
            feed.publish()
        with contextlib.suppress(WaitTimeoutError):
            wait_until(lambda: all(r.count >= frames for r in readers), "the last frame", 2.0)
        delivered = min(reader.count for reader in readers)
        cost = 1000 * (cpu_seconds(server.pid) - cpu_before) / max(delivered, 1)
        if program:
            server.program.process.kill()
        return cost, delivered / frames


def main() -> int:
    """Let the servers take turns, and return 1 if a figure misses its target."""
    stock = find_program("rosbridge_server", "rosbridge_websocket")
    cases = [(None, 30), ((sys.executable, "-P", __file__, "--bare"), 30), (None, 10)]
    cases += [(None, 10, MOST_CLIENTS), *[((stock,), 30)] * bool(stock)]
    encoding, *found = taking_turns(ROUNDS, pybase64_ms, *(partial(measure, *c) for c in cases))
    (cost, share), (bare, _), (alone, _), (together, least), *theirs = (each.T for each in found)
    further = (together - alone) / (MOST_CLIENTS - 1)
    results = [
        compare("share of the frames delivered at 30 Hz", share.min(), 1, "", at_least=1),
        compare("the same to each of ten, at 10 Hz", least.min(), 1, "", at_least=1),
        compare("CPU for a frame, against pybase64 alone", cost, encoding, "ms"),
        compare("the same, against a bare relay", cost, bare, "ms", at_most=1.5),
        compare("CPU for each further client, against the first", further, cost, "ms", at_most=0.5),
    ]
    for stock_cost, stock_share in theirs:
        compare("frames delivered, against the stock server", share, stock_share, "")
        results.append(
            compare("CPU, against the stock server", cost, stock_cost, "ms", at_most=0.5)
        )
    if not stock:
        print("the stock rosbridge_server is not installed, and was not measured")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(relay_barely() if "--bare" in sys.argv else main())
