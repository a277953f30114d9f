"""Gazebo's loop is on one core while it runs flat out, and only then."""

import contextlib
import os
import threading

import psutil
from std_srvs.srv import SetBool

from simrig_core.waiting import wait_until
from simrig_tests.run import Run, having

CORES = os.sched_getaffinity(0)


def cores_of(process):
    """Return the cores of each of its threads. The loop's are first."""
    found = []
    for thread in sorted(process.threads(), key=lambda thread: thread.id != process.pid):
        with contextlib.suppress(ProcessLookupError):
            found.append(os.sched_getaffinity(thread.id))
    return found


def favour(*processes):
    """Where that is allowed, let these have a whole core even while other tests run."""
    for thread in (thread for process in processes for thread in process.threads()):
        with contextlib.suppress(PermissionError, ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, thread.id, -15)


def is_pinned(gazebo):
    loop, *others = cores_of(gazebo)
    # The walker's system and the scene's have a thread each. Those of gz-transport stay free.
    return len(loop) == 1 and others.count(loop) >= 2 and CORES in others


def is_free(gazebo):
    return all(cores == CORES for cores in cores_of(gazebo))


def test_a_pause_frees_the_core():
    with Run("walker", real_time_factor=0) as run:
        favour(gazebo := run.process("gz sim"))
        for _ in range(2):
            wait_until(lambda: is_pinned(gazebo), "a pinned loop", 200)
            run.ros.call("/sim/pause", SetBool, data=True)
            wait_until(lambda: is_free(gazebo), "a free loop", 60)
            run.ros.call("/sim/pause", SetBool, data=False)


def test_it_can_be_switched_off():
    with Run("walker", real_time_factor=0, pin_core=False) as run:
        favour(gazebo := run.process("gz sim"))
        for _ in range(10):
            run.wait_sim(3)
            assert is_free(gazebo)


def test_a_script_joins_gazebos_core_for_a_call_and_no_longer(start_sim):
    sim = start_sim("walker", rosbridge=False)
    (gazebo,) = having("gz sim", psutil.Process().children(recursive=True))
    favour(gazebo)
    has_joined, afterwards = threading.Event(), []

    def script():
        while not has_joined.is_set():
            sim.step(500)
            afterwards.append(os.sched_getaffinity(0))

    def is_on_its_core():
        cores = os.sched_getaffinity(thread.native_id)
        return len(cores) == 1 and cores == os.sched_getaffinity(gazebo.pid)

    (thread := threading.Thread(target=script)).start()
    try:
        wait_until(lambda: afterwards and is_on_its_core(), "the script on Gazebo's core", 200)
    finally:
        has_joined.set()
        thread.join()
    assert all(cores == CORES for cores in afterwards)
