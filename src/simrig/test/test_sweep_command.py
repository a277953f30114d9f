"""The command on its local cluster, with trials that start no Gazebo."""

import contextlib
import csv
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from simrig import InputError
from simrig.sweep.command import main
from simrig_core.waiting import wait_until

SWEEP = (sys.executable, "-P", "-m", "simrig_bringup", "sweep")

TRIAL = """
import os, signal, subprocess, sys, threading, time
from pathlib import Path

def trial(x, scale=2):
    with open("calls", "a") as calls:
        print(x, file=calls)
    if x in ("hangs", "deaf", "leaves") and not Path("mended").exists():
        # A daemon: in a session of its own, and with no parent.
        subprocess.run(f"setsid sleep 600 & echo $! {os.getpid()} >> pids", shell=True)
        if x == "deaf":
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        if x == "leaves":
            threading.Thread(target=time.sleep, args=[600]).start()
            return {}
        try:
            time.sleep(600)
        finally:
            Path("tidied").touch()
    if x == "raises" and not Path("mended").exists():
        raise ValueError("too windy\\nby far")
    if x == "crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    if x == "quits":
        os._exit(3)
    if x == "numpy":
        import numpy as np, sibling
        print("a word")
        return {"y": np.float32(-0.5), "n": np.int64(sibling.N), "b": np.True_, "v": np.ones(2)}
    return {"forgets": None, "object": {"y": object()}}.get(x, {"y": x * scale})

if __name__ == "__main__":
    sys.exit("this is not for the sweep")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("code").mkdir()
    Path("code/trial.py").write_text(TRIAL)
    Path("code/sibling.py").write_text("N = 7")


def command(words, out="out.csv"):
    return [*SWEEP, "code/trial.py", "--out", out, *words.split()]


def sweep(words, out="out.csv"):
    return subprocess.run(command(words, out), capture_output=True, text=True, timeout=120)


def words_in(name):
    return Path(name).read_text().split() if Path(name).exists() else []


def rows():
    with open("out.csv", newline="") as file:
        return {row.pop("x"): row for row in csv.DictReader(file)}


def lives(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE


def test_each_way_to_fail_is_a_row_and_leaves_no_process():
    ended = sweep("x=hangs,deaf,leaves,raises,crashes,quits,forgets,object --timeout 2 --workers 4")
    assert {x: row["trial_status"] for x, row in rows().items()} == {
        "hangs": "timed out after 2 s",
        "deaf": "timed out after 2 s",
        "leaves": "ok",
        "raises": "ValueError: too windy",
        "crashes": "killed by signal 9 (Killed)",
        "quits": "exited with status 3 before it returned",
        "forgets": "TypeError: trial() must return a dict, not None",
        "object": "TypeError: a result must be a number, a text or a list, not object",
    }
    assert (ended.returncode, ended.stdout) == (1, "out.csv: 1 ok, 7 failed\n")
    assert "[8/8]" in ended.stderr
    assert "in trial\n        time.sleep(600)" in ended.stderr  # Where it hung.
    assert Path("tidied").exists()
    assert len(words_in("pids")) == 6
    assert not list(filter(lives, words_in("pids")))


def test_only_missing_rows_are_done_and_failed_ones_when_asked():
    first = sweep("x=1,raises,numpy --workers 1")
    assert "x=numpy: ok\n    a word\n" in first.stderr
    assert list(rows()["numpy"].values()) == ["ok", "-0.5", "7", "true", "[1.0, 1.0]"]
    Path("mended").touch()
    assert sweep("x=1.0,raises,numpy").returncode == 1
    assert words_in("calls") == ["1", "raises", "numpy"]
    assert sweep("x=-1,1,raises --retry --plot plot.svg").returncode == 0
    assert sorted(words_in("calls")[3:]) == ["-1", "raises"]
    assert "<svg" in Path("plot.svg").read_text()

    assert sweep("x=numpy,raises,1,-1 --workers 2", out="anew.csv").returncode == 0
    assert Path("anew.csv").read_text() == Path("out.csv").read_text()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_sweep_that_is_stopped_keeps_its_rows_and_leaves_no_process(number, status):
    words = "x=1,hangs,2 --workers 1"
    with subprocess.Popen(command(words), stderr=subprocess.PIPE, process_group=0) as running:
        try:
            wait_until(lambda: words_in("pids"), "the second trial to start", 60)
            process = psutil.Process(running.pid)
            sockets = getattr(process, "net_connections", None) or process.connections
            assert {each.laddr.ip for each in sockets()} == {"127.0.0.1"}
            with pytest.raises(InputError, match="another sweep is writing it"):
                main(command(words)[len(SWEEP) :])
            started = [child.pid for child in process.children(recursive=True)]
        finally:
            os.killpg(running.pid, number)  # As a terminal does.
        assert b"Traceback" not in running.communicate(timeout=20)[1]
    assert running.returncode == status
    assert set(map(int, words_in("pids"))) <= set(started)
    wait_until(lambda: not any(map(lives, started)), "the sweep's processes to end", 20)
    assert Path("tidied").exists()
    assert rows() == {"1": {"trial_status": "ok", "y": "2"}}


@pytest.mark.parametrize(
    ("source", "words", "problem"),
    [
        (TRIAL, "x=1 scal=2", r"trial.py:5: unknown parameter 'scal' \(did you mean 'scale'"),
        (TRIAL, "scale=2", r"trial\(\) needs x"),
        ("def run(x): pass", "x=1", r"no `def trial\(x\):`"),
        ("\ndef trial(x:\n", "x=1", "trial.py:2: not valid Python"),
        ("def trial(**values): pass", "trial_status=1", "the sweep's own column"),
        (TRIAL, "x=1 --workers 0", "more than 0"),
        (TRIAL, "x=1 --timeout nan", "finite number"),
        (TRIAL, "x=1 --scheduler 127.0.0.1", "tcp://HOST:PORT"),
        (TRIAL, "x=1 --plot x", "--against takes the parameter"),
        (TRIAL, "x=1 --plot a.png --against y", "unknown parameter 'y'"),
        (TRIAL, "x=1 --plot missing/a.png", "folder is missing"),
        (TRIAL, "x=1 --out code", "not a file"),
        (TRIAL, "x=1 --out code/trial.py", "not this sweep's results"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_refused_before_anything_is_written(source, words, problem):
    Path("code/trial.py").write_text(source)
    with pytest.raises(InputError, match=problem):
        main(command(words)[len(SWEEP) :])
    assert os.listdir() == ["code"]
    assert Path("code/trial.py").read_text() == source


def test_dask_is_not_imported_until_there_is_a_trial_to_run():
    code = "import sys, simrig, simrig.sweep.command; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"dask", "distributed", "matplotlib"} & set(loaded)
