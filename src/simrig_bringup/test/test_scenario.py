from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simrig_bringup import up
from simrig_bringup.installed import find_program, shipped
from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError
from simrig_core.xml_reader import read_xml

EVERY_SCENARIO = sorted(path.stem for path in shipped("config/scenarios").iterdir())


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def plan_of(folder, *words):
    scenario, arguments = up.parse(list(words))
    return scenario.plan(arguments, folder)


def command_of(plan, name):
    return next(process.command for process in plan.processes if process.name == name)


def parameters_of(plan, name):
    return next(node.parameters for node in plan.nodes if node.label == name)


@pytest.mark.parametrize("name", EVERY_SCENARIO)
def test_every_scenario_has_a_launch_file_and_the_common_arguments(name):
    assert shipped(f"launch/{name}.launch.py").exists()
    common = "world gui headless paused use_sim_time debug rviz bridge state_publisher"
    further = "real_time_factor clock_rate duration rosbridge address port role network"
    assert {*common.split(), *further.split()} <= load_scenario(name).defaults.keys()


def test_arguments_reach_gazebo_and_the_nodes(tmp_path):
    words = ("world_name:=pabi", "real_time_factor:=0.5", "clock_rate:=50", "hip_id:=7")
    plan = plan_of(tmp_path, *words, "paused:=true")
    world = read_xml(plan.world_file).find("world")
    assert (world.get("name"), world.findtext("physics/real_time_factor")) == ("pabi", "0.5")
    assert "-r" not in command_of(plan, "gazebo")
    assert parameters_of(plan, "topic_bridge")["clock_rate"] == 50
    assert parameters_of(plan, "puppet")["hip_id"] == 7
    assert not [wait for wait in plan.waits if "camera" in wait.name]


def test_the_window_opens_only_where_there_is_a_display(tmp_path, monkeypatch):
    def has_window(*words):
        return "gazebo_gui" in {process.name for process in plan_of(tmp_path, *words).processes}

    assert not has_window()
    monkeypatch.setenv("DISPLAY", ":9")
    assert has_window()
    assert not has_window("headless:=true")


def test_two_roles_share_out_every_node(tmp_path):
    names = {
        role: {node.label for node in plan_of(tmp_path, f"role:={role}").nodes}
        for role in ("all", "sim", "nodes")
    }
    assert names["sim"] - {"sim_monitor"} | names["nodes"] == names["all"]
    assert not names["sim"] & names["nodes"]
    assert {"world", "puppet", "dance"} <= names["sim"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["robby"], "unknown scenario 'robby' \\(did you mean 'roboy'"),
        (["hedless:=true"], "unknown argument 'hedless' \\(did you mean 'headless'"),
        (["paused:=maybe"], "paused must be true or false, not 'maybe'"),
        (["duration:=-1"], "duration must be above 0"),
        (["world:=a", "world_name:=b"], "the same argument"),
        (["gui:=true"], "needs a display"),
        (["--gui"], "written name:=value"),
        (["network:=192.0.2.1"], "an IPv4 address of this machine"),
        (["simulation_pose_topic:=a b"], "simulation_pose_topic"),
    ],
)
def test_a_bad_argument_is_named_before_anything_starts(tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        plan_of(tmp_path, *words)


def test_a_stock_node_is_started_where_installed_and_named_where_not(tmp_path):
    if program := find_program("ros_gz_bridge", "parameter_bridge"):
        assert command_of(plan_of(tmp_path, "bridge:=stock"), "parameter_bridge")[0] == str(program)
    else:
        with pytest.raises(InputError, match="ros-jazzy-ros-gz-bridge"):
            plan_of(tmp_path, "bridge:=stock")


def test_a_users_scenario_file_finds_its_world_beside_it(tmp_path):
    (tmp_path / "lab.sdf").write_text('<sdf version="1.9"><world name="my lab"/></sdf>')
    (mine := tmp_path / "mine.yaml").write_text("kind: puppet\ndefaults: {world: lab.sdf}")
    assert plan_of(tmp_path, str(mine)).world.name == "my_lab"


def test_a_newer_scenario_file_is_refused_by_its_version(tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("version: 3\nkind: puppet\nnovelty: 1")
    with pytest.raises(
        InputError, match=r"mine\.yaml:1: this simrig reads versions 1 and 2, not 3"
    ):
        load_scenario(str(mine))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.sampled_from(["version", "kind", "description", "defaults", "rviz_config", "other"]),
        st.sampled_from(["puppet", "1", "~", "[]", "{gui: false}", "{gui: [1]}", "{x: 1}", "os"]),
    )
)
def test_any_scenario_file_loads_or_is_refused_with_its_place(tmp_path_factory, keys):
    file = tmp_path_factory.getbasetemp() / "any.yaml"
    file.write_text("\n".join(f"{key}: {value}" for key, value in keys.items()))
    try:
        outcome = load_scenario(str(file)).name
    except InputError as error:
        outcome = Path(str(error).partition(":")[0]).stem
    assert outcome == "any"
