"""The rosbridge server with no simulation, and a plain client of it."""

import contextlib
import http.client
import itertools
import json
import os
import random
import socket
import threading

import cbor2
from sensor_msgs.msg import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from simrig_bringup.installed import find_program
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.domains import private_domain
from simrig_tests.run import Program, free_port

ROSLIB = "../src/simrig_web/viewer/node_modules/roslib/dist/RosLib.js"
"""From the tests' folder."""


class Server:
    """A server with these ROS parameters, in a domain of its own where `ros` is a Client."""

    def __init__(self, program=None, env=None, **parameters):
        self.port, self._more_env = free_port(), env or {}
        self._command = [*(program or [find_program("simrig_web", "server")]), "--ros-args"]
        for name, value in {"address": "127.0.0.1", "port": self.port, **parameters}.items():
            self._command += ["-p", f"{name}:={json.dumps(value, default=str)}"]

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            domain_id = stack.enter_context(private_domain())
            self.env = {**os.environ, **self._more_env, "ROS_DOMAIN_ID": str(domain_id)}
            self.program = stack.enter_context(Program(*self._command, env=self.env))
            self.pid = self.program.process.pid
            self.ros = stack.enter_context(Client(domain_id))
            wait_until(self._is_listening, "the server's port")
            self._stack = stack.pop_all()
        return self

    def _is_listening(self):
        assert self.program.process.poll() is None, self.program.output
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __exit__(self, *_):
        self._stack.close()


def http_get(port, path, **headers):
    """Return a response's status, body and headers. The path goes out as it is written."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as link:
        link.request("GET", path, headers=headers)
        response = link.getresponse()
        return response.status, response.read(), response.headers


class WebClient:
    """Speaks the protocol op by op. Leaving a `with` block disconnects."""

    def __init__(self, port, path="/", **options):
        options = {"max_size": None, "compression": None, "close_timeout": 1, **options}
        url = f"ws://127.0.0.1:{port}{path}"
        self._stack = contextlib.ExitStack()
        self.socket = self._stack.enter_context(
            connect(url, proxy=None, ping_interval=None, **options)
        )
        self._ids = itertools.count()

    def send(self, op, **fields):
        self.socket.send(json.dumps({"op": op, **fields}))

    def receive(self, timeout=30):
        data = self.socket.recv(timeout)
        return json.loads(data) if isinstance(data, str) else cbor2.loads(data)

    def message(self):
        """Return the message of the next op, which must be a `publish`."""
        op = self.receive()
        assert op["op"] == "publish", op
        return op["msg"]

    def error(self):
        """Return the text of the next op, which must be an error."""
        op = self.receive()
        assert (op["op"], op.get("level")) == ("status", "error"), op
        return op["msg"]

    def _exchange(self, service, args, **fields):
        call_id = f"call {next(self._ids)}"
        self.send("call_service", id=call_id, service=service, args=args, **fields)
        earlier = []
        while (op := self.receive()).get("id") != call_id:
            earlier.append(op)
        return op, earlier

    def call(self, service, args=None, *, succeeds=True, **fields):
        """Return a service's values. Ops that come before them are dropped."""
        response, _ = self._exchange(service, args, **fields)
        assert response["result"] is succeeds, response
        return response["values"]

    def settle(self):
        """Wait until the server has handled all that was sent, and return what it sent."""
        return self._exchange("/rosapi/get_time", None)[1]

    def wait_for_topic(self, topic):
        wait_until(lambda: self.call("/rosapi/topic_type", {"topic": topic})["type"], topic)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()


class CameraFeed:
    """Publishes 640 x 480 rgb8 frames. Each has its number as its stamp's seconds."""

    TOPIC, TYPE = "/camera/image", "sensor_msgs/msg/Image"
    PIXELS = random.Random(0).randbytes(640 * 480 * 3)

    def __init__(self, ros):
        self.publisher = ros.node.create_publisher(Image, self.TOPIC, qos.STREAM)
        self.count = 0
        self._image = Image(height=480, width=640, encoding="rgb8", step=1920, data=self.PIXELS)

    def wait_for_subscriber(self):
        wait_until(self.publisher.get_subscription_count, "a subscriber of the feed")

    def publish(self):
        self.count += 1
        self._image.header.stamp.sec = self.count
        self.publisher.publish(self._image)


class Reader:
    """A client that counts the messages of its subscriptions, as fast as they come."""

    def __init__(self, port, *subscriptions):
        self.count = 0
        self._client = WebClient(port)
        for subscription in subscriptions:
            self._client.send("subscribe", **subscription)
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def _read(self):
        with contextlib.suppress(ConnectionClosed):
            while True:
                if b"publish" in self._client.socket.recv(decode=False)[:30]:
                    self.count += 1

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.__exit__()
        self._thread.join()


class StalledClient:
    """Subscribes, and then reads nothing from its socket."""

    def __init__(self, port, **subscription):
        # With a full queue, the library stops reading.
        self.client = WebClient(port, max_queue=1)
        self.client.send("subscribe", **subscription)

    def __enter__(self):
        return self.client

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self.client.socket.socket.shutdown(socket.SHUT_RDWR)
        self.client.__exit__()
