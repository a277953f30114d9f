"""Pause, step and reset, when they overlap, fail, or undo what a user has added."""

import contextlib
import math
import subprocess

import pytest
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image, JointState, LaserScan
from simrig_msgs.srv import Step
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_seconds
from simrig_systems.run_folder import file_in
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

HUGE = 2**32 - 1
STEP = 0.001


def box(name, x):
    """Return a model whose near face is at this x."""
    shape = "<geometry><box><size>0.4 4 4</size></box></geometry>"
    return (
        f"<model name='{name}'><static>true</static><pose>{x + 0.2} 0 1 0 0 0</pose>"
        f"<link name='l'><visual name='v'>{shape}</visual></link></model>"
    )


YARD = f"""<sdf version="1.11"><world name="yard">
  <light name="sun" type="directional"/>
  {box("wall", 5)}{box("screen", 4)}
  <model name="post"><static>true</static><pose>0 0 1 0 0 0</pose><link name="l">
    <sensor name="lidar" type="gpu_lidar"><topic>scan</topic><update_rate>20</update_rate>
      <lidar><scan><horizontal><samples>3</samples><min_angle>-0.01</min_angle>
        <max_angle>0.01</max_angle></horizontal></scan>
        <range><min>0.1</min><max>10</max></range></lidar></sensor>
  </link></model>
</world></sdf>"""


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    (world := tmp_path_factory.mktemp("yard") / "yard.sdf").write_text(YARD)
    with Run(str(world)) as run:
        yield run


@pytest.fixture
def run(yard):
    yard.pause(False)
    return yard


def begin_huge_step(ros, paused):
    """Return the future of a step that is under way."""
    ros.call("/sim/pause", SetBool, data=True)
    paused.latest(lambda message: message.data)
    caller = ros.node.create_client(Step, "/sim/step")
    wait_until(caller.service_is_ready, "the step service")
    future = caller.call_async(Step.Request(steps=HUGE))
    paused.latest(lambda message: not message.data)
    return future


def answer_of(future):
    wait_until(future.done, "the step's answer")
    return future.result()


@pytest.mark.parametrize("steps", [0, 1, 20, 21, 777])
def test_a_step_is_exact(run, steps):
    run.pause()
    before = run.sim_time()
    run.step(steps)
    assert run.sim_time() - before == pytest.approx(steps * STEP, abs=1e-9)


@pytest.mark.parametrize("ender", ["pause", "resume", "reset"])
def test_a_huge_step_is_ended_and_leaves_no_steps_owed(run, ender):
    run.pause()
    before = run.sim_time()
    with run.ros.listen("/sim/paused", Bool, qos.LATCHED) as paused:
        future = begin_huge_step(run.ros, paused)
        run.wait_sim(0.2)
        run.reset() if ender == "reset" else run.pause(ender == "pause")
        answer = answer_of(future)
        paused.latest(lambda message: message.data == (ender != "resume"))
    assert not answer.success
    assert answer.message.startswith(f"ended by a {ender}, after ")
    if ender != "resume":
        taken = int(answer.message.split()[5])
        now = 0 if ender == "reset" else before + taken * STEP
        assert run.sim_time() == pytest.approx(now, abs=1e-9)
        run.step(3)
        assert run.sim_time() == pytest.approx(now + 3 * STEP, abs=1e-9)
    run.pause(False)
    run.wait_sim(0.2)


def test_a_system_that_fails_during_a_huge_step_ends_the_run():
    with Run("pabi", dance=False) as run, run.ros.listen("/sim/paused", Bool, qos.LATCHED) as state:
        begin_huge_step(run.ros, state)
        file_in(run.folder, "puppet of pabi", ".status").write_text("a traceback")
        assert run.program.wait() == 1
        assert "the Gazebo system 'puppet of pabi' failed" in run.program.output


@contextlib.contextmanager
def impatient_world_node(run):
    """Yield a client of a second world node for the run's Gazebo, and its `/sim/paused`."""
    with private_graph() as (ros, env):
        env = env | {"GZ_PARTITION": run.env["GZ_PARTITION"]}
        with node_program("simrig_gazebo", "world", env, world="yard", patience=4):
            paused = ros.listen("/sim/paused", Bool, qos.LATCHED, keep=100)
            paused.latest()
            assert ros.call("/sim/pause", SetBool, data=False).success
            yield ros, paused


@contextlib.contextmanager
def stopped(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


@pytest.mark.parametrize(
    ("service", "kind", "fields"),
    [("pause", SetBool, {"data": True}), ("reset", Trigger, {}), ("step", Step, {})],
)
def test_a_request_that_failed_has_no_effect_later(run, service, kind, fields):
    with impatient_world_node(run) as (ros, paused):
        before = run.sim_time()
        with stopped(run.process("gz sim")):
            answer = ros.call(f"/sim/{service}", kind, **fields)
        assert not answer.success
        assert "Gazebo" in answer.message
        run.wait_sim(3, timeout=60)
        assert run.sim_time() >= before + 3
        assert not any(message.data for message in paused.messages)


def test_a_world_node_outside_a_run_steps_exactly_too(run):
    with impatient_world_node(run) as (ros, _):
        assert ros.call("/sim/pause", SetBool, data=True).success
        before = run.sim_time()
        for steps in (20, 777):
            assert ros.call("/sim/step", Step, steps=steps).success
        assert run.sim_time() - before == pytest.approx(797 * STEP, abs=1e-9)


def test_steps_that_were_reported_as_failed_do_not_go_on(run):
    with impatient_world_node(run) as (ros, paused):
        future = begin_huge_step(ros, paused)
        run.wait_sim(0.2)
        with stopped(run.process("gz sim")):
            assert not answer_of(future).success
        paused.latest(lambda message: message.data)


def gz_service(run, service, kind, request):
    command = ["gz", "service", "-s", f"/world/yard/{service}", "--timeout", "30000"]
    command += ["--reqtype", f"gz.msgs.{kind}", "--reptype", "gz.msgs.Boolean", "--req", request]
    assert "true" in subprocess.check_output(command, env=run.env, text=True)


def spawn(run, name, x):
    gz_service(run, "create", "EntityFactory", f"sdf: \"<sdf version='1.11'>{box(name, x)}</sdf>\"")


def wait_for_range(run, metres):
    with run.ros.listen("/scan", LaserScan) as scans:
        scans.latest(lambda scan: math.isclose(scan.ranges[1], metres, abs_tol=0.01), 30)


@pytest.mark.parametrize("is_paused", [False, True])
def test_after_a_reset_a_lidar_sees_the_world_as_it_began(run, is_paused):
    def reset():
        run.pause(is_paused)
        spawn(run, "unseen", 2.5)
        run.reset()
        assert not is_paused or run.sim_time() == 0
        run.pause(False)
        wait_for_range(run, 4)

    spawn(run, "crate", 1.8)
    wait_for_range(run, 1.8)
    reset()
    gz_service(run, "remove", "Entity", 'name: "screen" type: MODEL')
    wait_for_range(run, 5)
    spawn(run, "screen", 3)
    wait_for_range(run, 3)
    reset()
    reset()
    assert "[Err]" not in run.program.output


def test_a_paused_runs_first_frame_is_at_zero_for_a_late_listener_too():
    with Run("roboy", paused=True) as run:
        run.ros.listen("/joint_states", JointState).next()
        frames = run.ros.listen("/roboy/camera/image_raw", Image, keep=10)
        assert to_seconds(frames.latest().header.stamp) == 0
        assert len(set(frames.latest().data)) > 10
        run.step(1)
        assert frames.count == 1
        run.reset()
        assert to_seconds(frames.latest(lambda _: frames.count == 2).header.stamp) == 0


def test_a_paused_boats_lidar_and_odometry_give_its_start():
    with Run("boat", config="survey_boat", name="gull", paused=True, x=3, yaw="90deg") as run:
        assert to_seconds(run.ros.listen("/gull/lidar/scan", LaserScan).latest().header.stamp) == 0
        odometry = run.ros.listen("/gull/odom", Odometry, keep=10)
        start = odometry.latest()
        run.step(20)
        first = odometry.latest(lambda message: to_seconds(message.header.stamp) > 0)
    assert start.header.frame_id == first.header.frame_id
    assert start.child_frame_id == first.child_frame_id
    for part, names in (("position", "xyz"), ("orientation", "xyzw")):
        ours, gazebos = (
            [getattr(getattr(each.pose.pose, part), name) for name in names]
            for each in (start, first)
        )
        assert ours == pytest.approx(gazebos, abs=1e-3)


def test_a_reset_in_a_pause_takes_the_tugs_odometry_and_frames_back():
    with Run("corridor", route="tight", paused=True) as run, TfTree(run.ros) as tf:
        odometry = run.ros.listen("/odom", Odometry)
        start, cart = (0, 0), (-1.2, 0, 0)  # The route's beginning, and a drawbar behind it.
        run.pause(False)
        odometry.latest(lambda m: math.hypot(m.pose.pose.position.x, m.pose.pose.position.y) > 1)
        wait_until(lambda: math.dist(tf.world_pose("cart").position, cart) > 1, "the cart to move")
        run.pause()
        run.reset()
        back = odometry.latest(lambda m: to_seconds(m.header.stamp) == 0).pose.pose.position
        assert (back.x, back.y) == pytest.approx(start, abs=2e-3)
        wait_until(lambda: math.dist(tf.world_pose("cart").position, cart) < 2e-3, "the cart's TF")
