"""What a run does when things go wrong, and under load."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from roboy_communication_middleware.msg import Position
from rosgraph_msgs.msg import Clock

from simrig_core.waiting import wait_until
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import Puppet, positions_of
from simrig_tests.run import SIMRIG, Program, Run, assert_all_end

NO_RENDERER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "DISPLAY": ""}


PROCESSES = {
    "gazebo": ("gz sim", ""),
    "rosbridge": ("simrig_web/server", ""),
    "control": ("hosts/control.json", "puppet"),
    "topics": ("hosts/topics.json", "topic_bridge"),
}
"""Each of Roboy's: a part of its command line, and a node that it hosts."""


@pytest.mark.parametrize("name", PROCESSES)
def test_killing_any_process_ends_the_run_with_its_name(name):
    word, node = PROCESSES[name]
    with Run("roboy", camera=name == "topics", rosbridge="simrig") as run:
        children = run.program.children()
        assert len(psutil.Process(run.program.process.pid).children()) == len(PROCESSES)
        assert run.host_of("puppet").cpu_affinity() == psutil.Process().cpu_affinity()
        run.process(word).kill()
        assert run.program.wait() == 1
        death, _, hosted = run.program.lines[-1].partition("; it hosted ")
        assert death == f"error: process '{name}' was killed by signal 9 (Killed)"
        assert node in hosted.split(", ")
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
        folder = run.folder
        assert folder.stat().st_mode & 0o777 == 0o700
        assert run.program.wait() == 0
        assert not folder.exists()


def shared_memory_of(processes):
    """Return the segments and ports that these processes own, by their lock files."""
    locks = [f.path for p in processes for f in p.open_files() if f.path.startswith("/dev/shm/")]
    return [Path(name) for lock in locks for name in (lock, lock.removesuffix("_el"))]


def test_a_later_run_clears_what_a_killed_one_left_and_nothing_else():
    stranger_code = "from simrig_ros.client import Client; import time; Client(); print('ready');"
    with Run("pabi", dance=False) as alive, Run("pabi", dance=False) as killed:
        folder, children = killed.folder, killed.program.children()
        # Ports are left out, as their names are used again.
        left = [path for path in shared_memory_of(children) if "port" not in path.name]
        command = (sys.executable, "-uc", f"{stranger_code} time.sleep(300)")
        with Program(*command, env=killed.env) as stranger:
            stranger.wait_until_ready()
            strangers = shared_memory_of([psutil.Process(stranger.process.pid)])
            strangers = [path for path in strangers if "port" not in path.name]
            stranger.process.kill()
        killed.program.process.kill()
        assert_all_end(children)
        with tempfile.TemporaryDirectory(prefix="simrig-", dir=folder.parent) as users:
            kept = [alive.folder, *shared_memory_of(alive.program.children()), Path(users)]
            assert left
            assert strangers
            assert all(path.exists() for path in (folder, *left))
            assert killed.simrig("up", "pabi", "hold:=never").returncode == 2
            assert not [path for path in (folder, *left) if path.exists()]
            assert all(path.exists() for path in (*kept, *strangers))
        for path in strangers:
            path.unlink()


@pytest.mark.parametrize("delay", [0, 0.1, 0.3, 0.6, 1.0, 1.5])
def test_ctrl_c_during_the_start_ends_the_run_quietly(delay):
    with Run("roboy", ready=False, rosbridge="simrig") as run:
        wait_until(lambda: len(run.program.children()) > 3, "the first processes")
        time.sleep(delay)  # The moment to try, not a wait.
        children = run.program.children()
        run.program.process.send_signal(signal.SIGINT)
        assert run.program.wait() == 0
        assert_all_end(children)
        assert not [line for line in run.program.lines if not line.startswith("ready")]


@pytest.mark.parametrize("words", ["up boat --help", "compose --help", "--help"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_gone_gets_no_traceback(words, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with open(writer) as output:
        command = [*SIMRIG, *words.split()]
        result = subprocess.run(command, env=env, stdout=output, stderr=subprocess.PIPE)
    assert result.stderr == b""


def test_a_run_that_is_not_ready_in_time_names_what_is_missing():
    with Run("pabi", ready=False, role="nodes", ready_timeout=3) as run:
        assert run.program.wait() == 1
        (line,) = (line for line in run.program.lines if "not ready after 3 s" in line)
        assert "a message on /joint_states" in line
        assert "the service /sim/reset" in line
        assert run.program.lines[-1] == "error: node 'monitor' failed"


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
        assert run.program.lines[-1] == "error: node 'world' failed"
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


def test_what_fast_dds_says_stays_out_of_a_commands_output(pabi, tmp_path):
    (profile := tmp_path / "profile.xml").write_text("<profiles><nonsense/></profiles>")
    env = pabi.run.env | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(profile)}
    result = subprocess.run([*SIMRIG, "pose"], env=env, capture_output=True, text=True, timeout=60)
    assert "XMLPARSER" in result.stderr
    assert result.stdout.startswith("joint ")
    assert "XMLPARSER" not in result.stdout
