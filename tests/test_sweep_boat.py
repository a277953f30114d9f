"""The manual's sweep, with real simulations."""

import csv
import re
from pathlib import Path

from simrig_core.waiting import wait_until
from simrig_tests.run import SIMRIG, Program, assert_all_end, having
from simrig_tests.tiers import starting_gazebo

MANUAL = Path(__file__).resolve().parents[1] / "docs/sweep.md"

ENDLESS = """
import pathlib, simrig

def trial(wind):
    with simrig.start("boat", wind=wind, rosbridge=False) as sim:
        pathlib.Path("started").touch()
        sim.step(seconds=100_000)
"""


def sweep(folder, source, *words):
    starting_gazebo()
    (folder / "trial.py").write_text(source)
    return Program(
        *SIMRIG, "sweep", "trial.py", *words, "--out", "out.csv", "--workers", 1, cwd=folder
    )


def test_the_boat_drifts_with_the_wind_and_a_bad_wind_is_a_row(tmp_path):
    source = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    with sweep(tmp_path, source, "wind=-8,8,gale", "speed=0") as running:
        assert running.wait(200) == 1
    with open(tmp_path / "out.csv", newline="") as file:
        astern, ahead, gale = csv.DictReader(file)
    assert float(astern["distance"]) < -0.2 < 0.2 < float(ahead["distance"])
    assert re.match("InputError: .*wind.*gale", gale["trial_status"])


def test_killing_the_sweep_ends_a_simulation_in_mid_step(tmp_path):
    with sweep(tmp_path, ENDLESS, "wind=1") as running:
        started = tmp_path / "started"
        wait_until(lambda: started.exists() or running.process.poll(), "the run to start", 200)
        processes = running.children()
        assert having("gz sim", processes)
        running.process.kill()
    assert_all_end(processes)
