"""simrig in a shell where ROS's vendored Gazebo comes first."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from simrig_bringup.scenario import load_scenario
from simrig_gazebo.install import GZ_SIM, conflicts, find_gazebo, gazebo_variables
from simrig_tests.run import SIMRIG, Program, Run
from simrig_tests.vendored import VENDORED_VERSION, gazebo_system, prepended, vendored_shell

ROOT = Path(__file__).resolve().parents[1]


def output_of(*command, env):
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60).stdout


def versions(shell, *prefix):
    """Return the versions of Harmonic's simulator that the real `gz` sees."""
    return re.findall(r"^8\.\S+", output_of(*prefix, *GZ_SIM, "--versions", env=shell), re.M)


@pytest.fixture(scope="module")
def installed():
    (version,) = versions(os.environ)
    return [version]


@pytest.mark.parametrize(("with_simulator", "seen"), [(False, []), (True, [VENDORED_VERSION])])
def test_gz_sim_is_hidden_or_shadowed_but_not_for_simrig(tmp_path, installed, with_simulator, seen):
    shell = vendored_shell(tmp_path, with_simulator=with_simulator)
    assert versions(shell) == seen
    assert versions(shell, *SIMRIG, "with-gazebo") == installed
    assert str(tmp_path) not in output_of(*SIMRIG, "with-gazebo", "printenv", "PATH", env=shell)


def test_a_plan_finds_the_gazebo_without_a_restart_as_under_launch(
    tmp_path, monkeypatch, installed
):
    shell = vendored_shell(tmp_path / "ros", with_simulator=True)
    for name, value in shell.items():
        monkeypatch.setenv(name, value)
    variables = shell | load_scenario("pabi").plan({"gui": "false"}, tmp_path).environment
    assert versions(variables) == installed
    assert not [name for name, value in variables.items() if str(tmp_path / "ros") in value]


def test_a_shell_with_one_gazebo_is_left_alone():
    assert gazebo_variables(os.environ) == {}
    assert conflicts(os.environ) == []


@pytest.mark.parametrize("folder", ["", "/nonexistent"])
def test_any_config_path_that_hides_the_simulator_is_mended(installed, folder):
    shell = {**os.environ, "GZ_CONFIG_PATH": folder}
    assert "`gz sim` is hidden" in conflicts(shell)[0]
    assert versions(shell, *SIMRIG, "with-gazebo") == installed


def test_a_newer_simulator_without_python_systems_loses_wherever_it_is(tmp_path, installed):
    vendored_shell(tmp_path, with_simulator=True)
    built = (tmp_path / "opt/gz_sim_vendor").rename(tmp_path / "from_source")
    shell = {**os.environ, "GZ_CONFIG_PATH": f"{find_gazebo(os.environ)}:{built}/share/gz"}
    assert versions(shell)[0] == VENDORED_VERSION
    assert versions(shell, *SIMRIG, "with-gazebo") == installed


def test_a_vendored_simulator_with_python_systems_serves_if_it_is_the_only_one(tmp_path):
    shell = vendored_shell(tmp_path, with_simulator=True)
    alone = shell | {"PATH": str(tmp_path / "opt/gz_tools_vendor/bin")}
    assert find_gazebo(alone) is None
    assert conflicts(alone)[0].endswith("which has no Python systems")

    prefix, loader = tmp_path / "opt/gz_sim_vendor", gazebo_system("python-system-loader")
    (plugins := prefix / "lib/gz-sim-8/plugins").mkdir(parents=True)
    (plugins / loader.name).symlink_to(loader)
    assert find_gazebo(alone) == prefix / "share/gz"
    assert (gazebo_variables(alone), conflicts(alone)) == ({}, [])
    assert find_gazebo(shell) == find_gazebo(os.environ)


def test_other_vendored_libraries_stay(tmp_path):
    ogre = str(tmp_path / "opt/rviz_ogre_vendor/lib")
    shell = prepended(vendored_shell(tmp_path, with_simulator=False), LD_LIBRARY_PATH=ogre)
    assert gazebo_variables(shell)["LD_LIBRARY_PATH"].split(":")[0] == ogre


@pytest.mark.parametrize(
    ("command", "message"), [((), "name a command"), (("no-such",), "cannot run 'no-such'")]
)
def test_with_gazebo_refuses_what_it_cannot_run(command, message):
    with Program(*SIMRIG, "with-gazebo", *command) as program:
        assert program.wait() == 2
        assert message in program.output


def test_a_scenario_runs_and_its_nodes_can_call_gz_service(tmp_path):
    with Run("pabi", env=vendored_shell(tmp_path, with_simulator=True)) as run:
        variables = run.host_of("puppet").environ()
        for name in ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "GZ_CONFIG_PATH"):
            assert str(tmp_path) not in variables[name]
        assert "/control\n" in output_of("gz", "service", "--list", env=variables)


@pytest.mark.parametrize(
    ("with_simulator", "conflict"),
    [(False, "`gz sim` is hidden"), (True, "gz_sim_vendor/share/gz, which has no Python systems")],
)
def test_the_doctor_names_the_conflict(tmp_path, with_simulator, conflict):
    shell = vendored_shell(tmp_path, with_simulator=with_simulator)
    with Program(*SIMRIG, "doctor", env=shell) as doctor:
        assert doctor.wait(150) == 0
        (line,) = (line for line in doctor.lines if "Gazebo conflict" in line)
        assert conflict in line
        assert "gz_transport_vendor on GZ_CONFIG_PATH, LD_LIBRARY_PATH, PATH, PYTHONPATH" in line


def test_the_simulators_command_is_spelt_in_one_place():
    patterns = ("src/*/simrig_*/**/*.py", "benchmarks/*.py")
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    spelling = [file.name for file in files if '"gz", "sim"' in file.read_text()]
    assert spelling == ["install.py"]
