"""How a scripted run begins and ends: threads, deaths, `connect` and the pytest plugin."""

import signal
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from std_msgs.msg import Bool

import simrig
from simrig_ros import qos
from simrig_tests.run import Program, Run, assert_all_end, having
from simrig_tests.tiers import starting_gazebo

LIGHT = {"dance": False, "rosbridge": False}


def runners():
    """Return the processes that `simrig.start` has made here."""
    return having("simrig_bringup.scripted", psutil.Process().children())


@pytest.fixture
def pabi(start_sim):
    """A simulation, and all its processes."""
    earlier = runners()
    sim = start_sim("pabi", **LIGHT)
    (runner,) = set(runners()) - set(earlier)
    sim.step()
    return sim, [runner, *runner.children(recursive=True)]


def the(processes, word):
    (found,) = having(word, processes)
    return found


def folder_of(processes):
    return Path(the(processes, "control.json").environ()["SIMRIG_RUN_DIR"])


@pytest.mark.parametrize(
    ("target", "arguments", "words"),
    [
        ("robot_y", {}, "did you mean 'robo"),
        ("pabi", {"pose": (1, 2, 3, 4), "camera_rat": 3}, "(?s)camera_rat.*pose"),
        ("pabi", {"pose": {"x": 1}}, "pose must be a text, number"),
        ("pabi", {"domain_id": 500}, "domain_id must be from 0 to 232"),
        ("pabi", {"role": "nodes"}, "role cannot be nodes"),
    ],
)
def test_bad_input_raises_before_anything_starts(target, arguments, words):
    earlier = runners()
    with pytest.raises(simrig.InputError, match=words):
        simrig.start(target, **arguments)
    assert runners() == earlier


def test_python_values_reach_a_xacro_file(start_sim, tmp_path):
    (file := tmp_path / "it's here.xacro").write_text(
        '<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="$(arg a)"/>'
        '<link name="tip"/><joint name="j" type="fixed"><parent link="$(arg a)"/>'
        '<child link="tip"/><origin xyz="$(arg reach) 0 0"/></joint></robot>'
    )
    arguments = {"pose": [1, 2.5, 3], "xacro_args": {"a": "my base"}, "reach": 0.25, "world": None}
    robot = start_sim(file, rosbridge=False, **arguments).robot()
    assert robot.link_pose("my base").position == pytest.approx((1, 2.5, 3))
    assert robot.link_pose("tip").position == pytest.approx((1.25, 2.5, 3))


def test_two_run_at_once_from_threads_that_end_and_leave_nothing(monkeypatch):
    starting_gazebo()
    monkeypatch.setenv("GZ_PARTITION", "the user's own")
    handlers = [signal.getsignal(number) for number in signal.Signals if number.value < 32]
    earlier = runners()
    with ThreadPoolExecutor() as pool:
        one, two = pool.map(lambda _: simrig.start("pabi", dance=False), range(2))
    with one, two:
        runs = [[each, *each.children(True)] for each in set(runners()) - set(earlier)]
        folders = list(map(folder_of, runs))
        assert one.domain_id != two.domain_id
        assert one.viewer_url != two.viewer_url
        for steps, sim in enumerate((one, two), 1):
            sim.robot().command({"Knee_left": -steps / 10})
            sim.step(steps)
            with urllib.request.urlopen(sim.viewer_url) as page:
                assert b"<html" in page.read()
        assert [sim.time for sim in (one, two)] == pytest.approx([0.001, 0.002])
        knees = [sim.robot().joints["Knee_left"].position for sim in (one, two)]
        assert knees == pytest.approx([-0.1, -0.2])
    assert_all_end([process for run in runs for process in run])
    assert [folder.exists() for folder in folders] == [False, False]
    assert handlers == [signal.getsignal(number) for number in signal.Signals if number.value < 32]
    with pytest.raises(simrig.SimrigError, match="'pabi' has been closed"):
        one.step()


@pytest.mark.parametrize(
    ("victim", "words"),
    [
        ("gz sim", "process 'gazebo' was killed"),
        ("control.json", "process 'control' was killed"),
        ("simrig_bringup.scripted", "exit status -9"),
    ],
)
def test_a_run_that_dies_in_a_step_raises_with_its_name(pabi, victim, words):
    sim, processes = pabi
    with ThreadPoolExecutor() as pool:
        stepping = pool.submit(sim.step, 10**9)
        the(processes, victim).kill()
        with pytest.raises(simrig.SimrigError, match=f"the run 'pabi' has ended: {words}"):
            stepping.result(60)
    with pytest.raises(simrig.SimrigError, match=words):
        sim.reset()
    assert_all_end(processes)


def test_a_stalled_gazebo_gives_an_error_and_no_hang(monkeypatch, request):
    starting_gazebo()
    monkeypatch.setattr("simrig.link.PATIENCE", 3.0)
    sim, processes = request.getfixturevalue("pabi")
    (gazebo := the(processes, "gz sim")).suspend()
    try:
        with pytest.raises(simrig.SimrigError, match="'pabi' gave no sign of life for 3 s"):
            sim.step(10**9)
    finally:
        gazebo.resume()
    before = sim.time
    sim.step(2)
    assert sim.time - before == pytest.approx(0.002)


@pytest.mark.parametrize("end", ["os.kill(os.getpid(), 9)", "pass"])
def test_a_script_that_ends_without_closing_leaves_nothing(end):
    starting_gazebo()
    code = f"""import os, simrig, signal
sim = simrig.start("pabi", rosbridge=False)
sim.step(5)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
print("ready", flush=True)
signal.sigwait([signal.SIGUSR1])
{end}"""
    with Program(sys.executable, "-c", code) as script:
        script.wait_until_ready()
        folder = folder_of(processes := script.children())
        script.process.send_signal(signal.SIGUSR1)
        script.wait()
        assert_all_end(processes)
    assert not folder.exists()
    assert script.lines == ["ready"]


def test_connect_steps_a_run_of_up_and_gives_it_back():
    with Run("pabi", dance=False) as run, run.ros.listen("/sim/paused", Bool, qos.LATCHED) as state:
        with simrig.connect(run.domain_id) as sim:
            before, knee = sim.time, {"Knee_left": -0.5}
            state.latest(lambda message: message.data)
            sim.robot().command(knee)
            sim.step(25)
            assert sim.time - before == pytest.approx(0.025)
            assert sim.robot().joints["Knee_left"].position == pytest.approx(-0.5)
        run.wait_sim(0.1)

        code = "import simrig; sim = simrig.connect(); sim.step(); print('ready'); input()"
        with subprocess.Popen(
            [sys.executable, "-uc", code],
            env=run.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as script:
            assert script.stdout.readline() == b"ready\n"
            script.kill()
        run.wait_sim(0.1)

        run.pause()
        with simrig.connect(run.domain_id) as sim:
            sim.step()
            now = sim.time
        run.step(1)
        assert run.sim_time() == pytest.approx(now + 0.001)

        with simrig.connect(run.domain_id) as sim:
            sim.step()
            assert run.program.stop() == 0
            with pytest.raises(simrig.SimrigError, match="the run 'pabi' has ended"):
                sim.step()
        with pytest.raises(
            simrig.SimrigError, match=f"a run of simrig in ROS domain {sim.domain_id}"
        ):
            simrig.connect(run.domain_id, timeout=0)


def test_the_pytest_plugin_shows_the_log_of_a_failure_alone(tmp_path):
    starting_gazebo()
    (tmp_path / "test_mine.py").write_text("""import pytest

@pytest.fixture(scope="module")
def sim(start_shared_sim):
    return start_shared_sim("pabi", debug=True, rosbridge=False)

def test_good(sim):
    sim.step()

def test_bad(sim):
    assert sim.time == 0
""")
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:cacheprovider"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert output.count("Captured log of Gazebo and simrig: pabi") == 1
    assert "Gazebo Sim Server" in output
