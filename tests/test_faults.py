"""What a run does when things go wrong, and under load."""

import os
import signal
import tempfile
import time
from pathlib import Path

import pytest
from roboy_communication_middleware.msg import Position
from rosgraph_msgs.msg import Clock

from simrig_bringup.scenario import load_scenario
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import Puppet, positions_of
from simrig_tests.run import SIMRIG, Program, Run, assert_all_end

NO_RENDERER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "DISPLAY": ""}


def processes_of_roboy():
    with tempfile.TemporaryDirectory() as folder:
        plan = load_scenario("roboy").plan({"gui": "false"}, Path(folder))
    programs = {p.name: "/".join(p.command[0].split("/")[-2:]) for p in plan.processes}
    return programs | {"gazebo": "gz sim"}


PROCESSES = processes_of_roboy()


@pytest.mark.parametrize("name", PROCESSES)
def test_killing_any_process_ends_the_run_with_its_name(name):
    with Run("roboy", camera="camera" in name, rosbridge="simrig") as run:
        children = run.program.children()
        run.process(PROCESSES[name]).kill()
        assert run.program.wait() == 1
        assert run.program.lines[-1] == f"error: process '{name}' was killed by signal 9 (Killed)"
        assert_all_end(children)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_nothing_is_left_running(number):
    with Run("pabi") as run:
        run.pause()  # This starts the world node's worker, which must end too.
        children = run.program.children()
        run.program.process.send_signal(number)
        assert run.program.wait() == (-number if number == signal.SIGKILL else 0)
        assert_all_end(children)
        assert run.program.lines == [run.ready_line]


def test_a_duration_ends_the_run_cleanly_and_removes_its_folder():
    with Run("pabi", duration=1) as run:
        folder = Path(run.process("simrig_puppet/puppet").environ()["SIMRIG_RUN_DIR"])
        assert folder.stat().st_mode & 0o777 == 0o700
        assert run.program.wait() == 0
        assert not folder.exists()


def test_a_system_that_fails_to_load_is_named(tmp_path):
    # This breaks the import in the Python that Gazebo embeds, which has no command line.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif not hasattr(sys, 'argv') or sys.argv == ['']:\n"
        "    sys.modules['simrig_puppet.system'] = None\n"
    )
    path = f"{tmp_path}:{os.environ['PYTHONPATH']}"
    with Run("pabi", ready=False, env={"PYTHONPATH": path}) as run:
        assert run.program.wait(120) == 1
        assert "the Gazebo system 'puppet of pabi' failed to load" in run.program.output
        assert "ready" not in run.program.output.split(":")


def test_with_no_renderer_the_run_and_the_doctor_say_so():
    with Run("roboy", ready=False, env=NO_RENDERER) as run:
        assert run.program.wait(120) == 1
        assert "process 'gazebo'" in run.program.lines[-1]
        assert "doctor" in run.program.lines[-1]
        doctor = run.simrig("doctor")
        assert doctor.returncode == 1
        assert "To mend: rendering." in doctor.stdout


def test_the_doctor_finds_a_working_install_well():
    with Program(*SIMRIG, "doctor") as doctor:
        assert doctor.wait(150) == 0
        assert "ok     rendering" in doctor.output


def test_two_runs_side_by_side_do_not_hear_each_other():
    with Run("pabi", dance=False) as one, Run("pabi", dance=False) as other:
        first, second = Puppet(one, "pabi"), Puppet(other, "pabi")
        first.command(Knee_left=-0.5)
        second.command(Knee_right=-0.7)
        one.pause()
        other.wait_sim(0.3)
        assert positions_of(first.states.next())["Knee_right"] == pytest.approx(0, abs=1e-6)
        assert positions_of(second.states.next())["Knee_left"] == pytest.approx(0, abs=1e-6)

        twin = one.simrig("up", "pabi", "rosbridge:=false")
        assert twin.returncode == 1
        assert "its own ROS_DOMAIN_ID" in twin.stderr


@pytest.fixture(scope="module")
def pabi():
    with Run("pabi", dance=False) as run:
        yield Puppet(run, "pabi")


def test_after_each_of_100_resets_it_is_at_its_start_and_takes_commands(pabi):
    for _ in range(100):
        pabi.ros.publish("/roboy/middleware/Position", Position(x=1.0, z=2.0))
        pabi.command(Knee_left=-1.0)
        pabi.poses.latest(lambda message: message.x[0] == pytest.approx(1.0))
        pabi.run.reset()
        pabi.wait_at(Knee_left=0.0)
        pabi.poses.latest(lambda message: message.x[0] == pytest.approx(0.0, abs=1e-6))


def test_of_1000_commands_a_second_the_last_wins_and_no_backlog_grows(pabi):
    start, count = time.monotonic(), 4000
    with pabi.ros.listen("/clock", Clock) as clock:
        clock.latest()
        for number in range(1, count + 1):
            pabi.send(Knee_left=-number / count)
            time.sleep(max(0.0, start + number / 1000 - time.monotonic()))  # The pace, not a wait.
        sent_at = to_seconds(clock.next().clock)
    pabi.wait_at(Knee_left=-1.0)
    states = pabi.states.messages
    arrival = next(s for s in states[-500:] if positions_of(s)["Knee_left"] == pytest.approx(-1.0))
    assert to_seconds(arrival.header.stamp) - sent_at < 0.5
    pabi.run.wait_sim(0.2)
    assert positions_of(pabi.states.next())["Knee_left"] == pytest.approx(-1.0)


def test_the_world_node_replaces_a_worker_that_was_killed(pabi):
    pabi.run.pause()
    worker = pabi.run.process("control_worker")
    worker.kill()
    assert_all_end([worker])
    pabi.run.pause(False)
    pabi.run.wait_sim(0.1)
    assert pabi.run.process("control_worker") != worker
