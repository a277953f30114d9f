"""A sweep on a cluster that it did not start: a real scheduler and workers, which lack simrig."""

import contextlib
import csv
import os
import shutil
import subprocess
import sys

import psutil
import pytest
from distributed import LocalCluster

from simrig_core.waiting import wait_until
from simrig_tests.run import SIMRIG, Program, assert_all_end

ADDRESSES = {"head": "10.214.0.1", "one": "10.214.0.2", "two": "10.214.0.3"}
SCHEDULER = f"tcp://{ADDRESSES['head']}:8786"
# The user's folder is hidden from the cluster, as if there were no shared disk.
APART = 'hostname "$0" && mount -t tmpfs tmpfs "$1" && shift && exec "$@"'

TRIAL = """
import importlib.util, os, socket, subprocess, time

def trial(x):
    assert not os.path.exists(__file__) and not importlib.util.find_spec("simrig")
    with socket.socket() as only_one:
        only_one.bind(("127.0.0.1", 4000))
        if x < 0 or (x > 1 and socket.gethostname() == "two"):
            subprocess.run(["sleep", "600"])
        time.sleep(0.2)
    return {"square": x * x, "host": socket.gethostname()}
"""


def ip(words):
    subprocess.run(["ip", *words.split()], capture_output=True, check=True)


@pytest.fixture
def machines():
    """Yield the command that enters each of three machines on one switch."""
    names = {role: f"simrig-{os.getpid()}-{role}" for role in ADDRESSES}
    head = names["head"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", head]).returncode:
        pytest.skip("network namespaces cannot be made here: that takes root and iproute2")
    try:
        ip(f"-n {head} link add cable type bridge")
        for role in ("one", "two"):
            ip(f"netns add {names[role]}")
            ip(f"-n {head} link add {role} type veth peer name cable netns {names[role]}")
            ip(f"-n {head} link set {role} master cable up")
        for role, name in names.items():
            ip(f"-n {name} address add {ADDRESSES[role]}/24 dev cable")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} link set cable up")
        yield {role: ("ip", "netns", "exec", name) for role, name in names.items()}
    finally:
        for name in names.values():
            subprocess.run(["ip", "netns", "delete", name])


def rows(folder):
    with open(folder / "out.csv", newline="") as file:
        return {int(row["x"]): row for row in csv.DictReader(file)}


def hanging(worker):
    """Wait until a worker's trial hangs, and return the processes of that trial."""

    def processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            children = worker.children()
            return "sleep" in [child.name() for child in children] and children

    return wait_until(processes, "a trial to hang", 60)


def test_a_worker_is_killed_midway_and_the_other_goes_on(machines, tmp_path):
    (tmp_path / "trial.py").write_text(TRIAL)
    paths = os.environ["PYTHONPATH"].split(os.pathsep)
    paths = [path for path in paths if not os.path.isdir(f"{path}/simrig")]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}

    def dask(role, *words):
        apart = ("unshare", "--uts", "sh", "-c", APART, role, tmp_path)
        command = (sys.executable, "-P", "-m", "dask", *words, "--host", ADDRESSES[role])
        return Program(*machines[role], *apart, *command, "--no-dashboard", env=env, cwd="/")

    def worker(role):
        return dask(role, "worker", SCHEDULER, "--nthreads", "4", "--no-nanny")

    def sweep(values):
        words = ("sweep", "trial.py", values, "--out", "out.csv", "--scheduler", SCHEDULER)
        return Program(*machines["head"], *SIMRIG, *words, cwd=tmp_path)

    with dask("head", "scheduler") as scheduler, worker("one") as one, worker("two") as two:
        for each in (one, two):
            each.wait_for_line(lambda line: "Registered to" in line)
        with sweep("x=0:12:1") as first:
            trial = hanging(two)
            two.process.kill()
            assert first.wait() == 1
        assert_all_end(trial)
        table = rows(tmp_path)
        (lost,) = (x for x, row in table.items() if row["trial_status"] != "ok")
        assert table.pop(lost)["trial_status"].startswith("lost its worker tcp://10.214.0.3:")
        assert {x: int(row["square"]) for x, row in table.items()} == {
            x: x * x for x in range(12) if x != lost
        }
        assert {row["host"] for row in table.values()} == {"one", "two"}

        # A sweep that is killed takes its trial with it, and leaves the cluster fit for the next.
        with sweep("x=-1:12:1") as second:
            trial = hanging(one)
            second.process.kill()
        assert_all_end(trial)
        with sweep("x=12,-1") as third:
            trial = hanging(one)
            scheduler.process.kill()
            assert third.wait() == 1
            assert "lost the scheduler" in third.output
        assert_all_end(trial)
        assert list(rows(tmp_path)) == list(range(13))


def test_an_adaptive_cluster_grows_from_no_worker(tmp_path):
    """As dask-jobqueue's does on SLURM."""
    (tmp_path / "trial.py").write_text("def trial(x): return {'y': -x}")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with LocalCluster(n_workers=0, processes=False, **local) as cluster:
        words = ("trial.py", "x=1,2", "--out", "out.csv", "--scheduler", cluster.scheduler_address)
        with Program(*SIMRIG, "sweep", *words, cwd=tmp_path) as sweep:
            sweep.wait_for_line(lambda line: line == "waiting for a worker to join")
            cluster.adapt(minimum=0, maximum=2, interval="100ms")
            assert sweep.wait() == 0
    assert [row["y"] for row in rows(tmp_path).values()] == ["-1", "-2"]
