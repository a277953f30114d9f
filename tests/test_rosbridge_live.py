"""The real roslibpy and roslib, and the Unity client's requests, against a running Roboy."""

import base64
import json
import math
import queue
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest
import roslibpy
from sensor_msgs.msg import JointState

from simrig_tests.rosbridge import ROSLIB, WebClient, http_get
from simrig_tests.run import Run

TOKEN = "tell-nobody-4471"
TESTS = Path(__file__).resolve().parent
PATIENCE = 60


@pytest.fixture(scope="module")
def run():
    with Run("roboy", rosbridge="simrig", token=TOKEN, dance=False, debug=True) as running:
        running.url = f"ws://127.0.0.1:{running.port}/?token={TOKEN}"
        yield running
        assert TOKEN not in running.program.output


def wait_for_angle(run, joint, angle):
    with run.ros.listen("/joint_states", JointState) as states:

        def is_there(state):
            error = state.position[state.name.index(joint)] - angle
            return abs(math.remainder(error, math.tau)) < 1e-3

        states.latest(is_there, PATIENCE)


def test_ready_gives_the_viewers_address_and_no_process_shows_the_token(run):
    assert f"viewer http://127.0.0.1:{run.port}/" in run.ready_line
    assert http_get(run.port, "/")[0] == 401
    assert b"<html" in http_get(run.port, f"/?token={TOKEN}")[1]
    processes = [psutil.Process(run.program.process.pid), *run.program.children()]
    assert "token:=" + "*" * len(TOKEN) in processes[0].cmdline()
    for process in processes:
        assert TOKEN not in f"{process.cmdline()} {process.environ()}"
    sockets = [each for process in processes for each in process.net_connections("tcp")]
    assert {each.laddr.ip for each in sockets if each.laddr.port == run.port} == {"127.0.0.1"}


def test_a_second_run_on_the_port_fails_at_once_and_says_how_to_run_it(run):
    second = run.simrig("up", "pabi", "gui:=false", f"port:={run.port}")
    assert (second.returncode, second.stdout) == (1, "")
    (line,) = second.stderr.splitlines()
    assert f"port {run.port} on 127.0.0.1 is busy" in line
    assert "ROS_DOMAIN_ID=1 ./simrig up SCENARIO port:=9091" in line
    assert run.program.process.poll() is None


def test_the_unity_client_sees_through_the_camera_and_is_the_robot(run):
    camera, poses = "/roboy/camera/image_raw", "roboy/simulation/roboy_pose"
    joints, position = "/roboy/middleware/JointCommand", "/roboy/middleware/Position"
    with WebClient(run.port, f"/?token={TOKEN}") as unity:
        unity.send("subscribe", topic=camera, type="sensor_msgs/Image")
        image = unity.message()
        unity.send("unsubscribe", topic=camera)
        assert len(base64.b64decode(list(image.values())[4])) == 640 * 480 * 3
        stamp = image["header"]["stamp"]
        assert {type(image["header"]["seq"]), type(stamp["secs"]), type(stamp["nsecs"])} == {int}
        unity.settle()

        unity.send("subscribe", topic=poses, type="/roboy_communication_middleware/Pose")
        unity.send("advertise", topic=joints, type="roboy_communication_middleware/JointCommand")
        unity.send("advertise", topic=position, type="roboy_communication_middleware/Position")
        head = {"link_name": ["neck_3", "neck_4", "spine_1"], "angle": [6, 0, 1]}
        unity.send("publish", topic=joints, msg=head)
        unity.send("publish", topic=position, msg={"x": 2, "y": 0, "z": 1})
        deadline = time.monotonic() + PATIENCE
        while abs((pose := unity.message())["x"][pose["name"].index("hip")] - 2.0) > 1e-3:
            assert time.monotonic() < deadline, pose
        wait_for_angle(run, "spine_1", 1.0)
        wait_for_angle(run, "neck_3", 6.0)

        unity.send("unsubscribe", topic=poses)
        unity.settle()
        unity.send("call_service", service="/roboy/reset_world")
        assert unity.receive()["values"]["success"]
        wait_for_angle(run, "spine_1", 0.0)


def test_roslibpy_sees_through_the_camera_and_poses_the_robot(run):
    ros = roslibpy.Ros(run.url)
    ros.run(PATIENCE)
    try:
        assert "/roboy/camera/image_raw" in ros.get_topics()
        before = run.sim_time()
        now = ros.get_time().to_sec()
        assert before - 0.5 <= now <= run.sim_time() + 0.5

        roslibpy.Topic(ros, "/mistake", "no_such/Type").subscribe(print)  # It must survive this.
        images = queue.SimpleQueue()
        camera = roslibpy.Topic(ros, "/roboy/camera/image_raw", "sensor_msgs/Image")
        camera.subscribe(images.put)
        pixels = base64.b64decode(images.get(timeout=PATIENCE)["data"])
        camera.unsubscribe()
        assert len(pixels) == 640 * 480 * 3
        assert len(set(pixels)) > 16

        kind = "roboy_communication_middleware/JointCommand"
        commands = roslibpy.Topic(ros, "/roboy/middleware/JointCommand", kind)
        commands.publish(roslibpy.Message({"link_name": ["neck_3"], "angle": [0.5]}))
        wait_for_angle(run, "neck_3", 0.5)

        reset = roslibpy.Service(ros, "/sim/reset", "std_srvs/Trigger")
        assert reset.call(roslibpy.ServiceRequest(), timeout=PATIENCE)["success"]
        wait_for_angle(run, "neck_3", 0.0)

        assert roslibpy.Param(ros, "/monitor:duration").get(timeout=PATIENCE) == 0.0
    finally:
        ros.close()


def test_roslib_sees_through_the_camera_and_poses_the_robot(run):
    if not (node := shutil.which("node")):
        pytest.skip("roslib needs Node.js, which is not installed")
    command = [node, TESTS / "roslib_client.mjs", (TESTS / ROSLIB).as_uri(), run.url]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)
    assert "/joint_states" in seen.pop("topics")
    assert seen == {"positions": "Float64Array", "pixels": 640 * 480 * 3, "resumed": True}
    wait_for_angle(run, "neck_4", 0.25)
