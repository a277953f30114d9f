"""Every rosapi call and action op of the real roslibpy and roslib, with no simulation."""

import json
import queue
import shutil
import subprocess
from pathlib import Path

import pytest
import roslibpy
from rcl_interfaces.msg import ParameterDescriptor
from std_msgs.msg import String
from std_srvs.srv import SetBool

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests.actions import COUNT, action_types, counting_server, wait_for_action
from simrig_tests.rosbridge import ROSLIB, Server, WebClient

TESTS = Path(__file__).resolve().parent
STRING, SET_BOOL = "std_msgs/msg/String", "std_srvs/srv/SetBool"
PATIENCE = 60


@pytest.fixture(scope="module")
def server():
    with Server(env=action_types(TESTS).env) as running, counting_server(running, "/count"):
        node = running.ros.node
        running.node_name = node.get_fully_qualified_name()
        for name in ("roslib", "roslibpy"):
            node.declare_parameter(name, 1, ParameterDescriptor(dynamic_typing=True))
        node.create_publisher(String, "/words", qos.STREAM)
        node.create_service(SetBool, "/switch", lambda _, response: response)
        with WebClient(running.port) as web:
            wait_for_action(web, "/count")
            wait_until(lambda: web.call("/rosapi/service_node", ["/switch"])["node"], "the service")
        yield running


@pytest.fixture
def ros(server):
    client = roslibpy.Ros("127.0.0.1", server.port)
    client.run(PATIENCE)
    yield client
    client.close()


def test_roslibpy_reads_the_graph(server, ros):
    answers = queue.SimpleQueue()
    ros.get_action_servers(answers.put, answers.put)
    assert answers.get(timeout=PATIENCE) == {"action_servers": ["/count"]}
    assert "/words" in ros.get_topics()
    assert (ros.get_topic_type("/words"), ros.get_topics_for_type(STRING)) == (STRING, ["/words"])
    assert "/switch" in ros.get_services()
    assert ros.get_service_type("/switch") == SET_BOOL
    assert ros.get_services_for_type(SET_BOOL) == ["/switch"]
    for details, fields in (
        (ros.get_message_details(STRING), ["data"]),
        (ros.get_service_request_details(SET_BOOL), ["data"]),
        (ros.get_service_response_details(SET_BOOL), ["success", "message"]),
    ):
        assert details["typedefs"][0]["fieldnames"] == fields
    assert server.node_name in ros.get_nodes()
    assert "/words" in ros.get_node_details(server.node_name)["publishing"]

    name = f"{server.node_name}:roslibpy"
    assert name in ros.get_params()
    ros.set_param(name, "two")
    assert ros.get_param(name) == "two"
    ros.delete_param(name)
    assert not server.ros.node.has_parameter("roslibpy")


def test_roslibpy_sends_and_cancels_goals(ros):
    action = roslibpy.ActionClient(ros, "/count", COUNT)
    results, feedback, failures = (queue.SimpleQueue() for _ in range(3))

    def send(**goal):
        return action.send_goal(roslibpy.Goal(goal), results.put, feedback.put, failures.put)

    action.wait_goal(send(up_to=2), PATIENCE)
    result = results.get(timeout=PATIENCE)
    assert (result["status"].name, result["values"]["numbers"]) == ("SUCCEEDED", [1, 2])
    assert [feedback.get_nowait()["number"] for _ in range(2)] == [1, 2]

    action.cancel_goal(send(manner="hold"))
    assert results.get(timeout=PATIENCE)["status"].name == "CANCELED"
    send(manner="reject")
    assert "rejected" in failures.get(timeout=PATIENCE)["values"]


def test_roslib_reads_the_graph_and_sends_and_serves_goals(server):
    if not (node := shutil.which("node")):
        pytest.skip("roslib needs Node.js, which is not installed")
    url = f"ws://127.0.0.1:{server.port}"
    command = [node, TESTS / "roslib_tour.mjs", (TESTS / ROSLIB).as_uri(), url, server.node_name]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)

    assert seen["actionServers"] == ["/count"]
    assert "string data" in seen["rawTypes"][seen["topics"].index("/words")]
    assert (seen["topicType"], seen["topicsForType"]) == (STRING, ["/words"])
    assert seen["publishers"] == [server.node_name]
    assert "/switch" in seen["services"]
    assert (seen["serviceType"], seen["servicesForType"]) == (SET_BOOL, ["/switch"])
    assert (seen["request"], seen["response"]) == (["data"], ["success", "message"])
    assert seen["message"] == {"data": "string"}
    assert server.node_name in seen["nodes"]
    assert "/words" in seen["publishing"]
    assert f"{server.node_name}:roslib" in seen["params"]
    assert (seen["param"], server.ros.node.has_parameter("roslib")) == (3, False)

    assert seen["succeeded"] == {"feedback": [1, 2, 3], "numbers": [1, 2, 3]}
    assert seen["served"] == {"feedback": [4], "numbers": [4]}
    assert "rejected" in seen["rejected"]["error"]
    assert "aborted" in seen["servedFailed"]["error"]
    for key in ("cancelled", "allCancelled", "servedCancelled"):
        assert "canceled" in seen[key]["error"]
