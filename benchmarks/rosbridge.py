"""The server's CPU time for a 640 x 480 rgb8 frame as JSON, against one `b64encode` of it.

The stock server is measured too, where it is installed.
"""

import base64
import contextlib
import statistics
import sys
import time

from simrig_bringup.installed import find_program
from simrig_core.waiting import WaitTimeoutError, wait_until
from simrig_tests.benchmark import compare, cpu_seconds
from simrig_tests.rosbridge import CameraFeed, Reader, Server

SECONDS = 10
MOST_CLIENTS = 10


def b64encode_ms() -> float:
    """Return the CPU time of the standard library's base64 for one frame."""
    times = []
    for _ in range(200):
        start = time.thread_time()
        base64.b64encode(CameraFeed.PIXELS)
        times.append(time.thread_time() - start)
    return 1000 * statistics.median(times)


def measure(server: Server, feed: CameraFeed, rate: int, clients: int) -> tuple[float, int]:
    """Return the server's CPU milliseconds for a frame, and the fewest frames that a client got."""
    subscription = {"topic": feed.TOPIC, "type": feed.TYPE}
    with contextlib.ExitStack() as stack:
        readers = [stack.enter_context(Reader(server.port, subscription)) for _ in range(clients)]
        while not all(reader.count >= 3 for reader in readers):
            feed.publish()
            time.sleep(0.25)
        time.sleep(1.0)
        for reader in readers:
            reader.count = 0

        frames, cpu_before, start = rate * SECONDS, cpu_seconds(server.pid), time.monotonic()
        for number in range(frames):
            time.sleep(max(0.0, start + number / rate - time.monotonic()))
            feed.publish()
        with contextlib.suppress(WaitTimeoutError):
            wait_until(lambda: all(r.count >= frames for r in readers), "the last frame", 2.0)
        delivered = min(reader.count for reader in readers)
        return 1000 * (cpu_seconds(server.pid) - cpu_before) / max(delivered, 1), delivered


def main() -> int:
    """Print the figures, and return 1 if one misses its target."""
    with Server() as server:
        feed = CameraFeed(server.ros)
        cost, delivered = measure(server, feed, 30, 1)
        baseline = b64encode_ms()
        alone, _ = measure(server, feed, 10, 1)
        together, least = measure(server, feed, 10, MOST_CLIENTS)
    further = (together - alone) / (MOST_CLIENTS - 1)
    results = [
        compare("frames delivered at 30 Hz", delivered, 30 * SECONDS, "sent", at_least=1),
        compare("CPU for a frame, against b64encode", cost, baseline, "ms", at_most=1.5),
        compare("frames delivered to each of ten", least, 10 * SECONDS, "sent", at_least=1),
        compare("CPU for each further client", further, baseline, "ms", at_most=0.5),
    ]
    if stock := find_program("rosbridge_server", "rosbridge_websocket"):
        with Server(stock) as server:
            cost, delivered = measure(server, CameraFeed(server.ros), 30, 1)
        compare("stock server: frames delivered at 30 Hz", delivered, 30 * SECONDS, "sent")
        compare("stock server: CPU for a frame, against b64encode", cost, baseline, "ms")
    else:
        print("the stock rosbridge_server is not installed, and was not measured")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
