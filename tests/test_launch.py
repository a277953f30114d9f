"""The launch files under the real `ros2 launch`, commanded by the real `ros2 topic pub`."""

import importlib.util
import shutil
import subprocess

import pytest
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState

from simrig_tests.puppet import JOINT_COMMAND, Puppet
from simrig_tests.run import Run, assert_all_end

pytestmark = pytest.mark.skipif(
    not (importlib.util.find_spec("launch_ros") and shutil.which("ros2")),
    reason="launch_ros and ros2cli are not installed, and have no wheels",
)
LAUNCH = ("ros2", "launch", "simrig_bringup")

INCLUDING = """
from ament_index_python.packages import get_package_share_path
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_ros.actions import SetParameter, SetRemap

def generate_launch_description():
    ours = get_package_share_path("simrig_bringup") / "launch/pabi.launch.py"
    return LaunchDescription([
        SetRemap("/joint_states", "/legs"),
        SetParameter("hip_id", 9),
        IncludeLaunchDescription(str(ours), launch_arguments={"dance": "false"}.items()),
    ])
"""


@pytest.mark.parametrize(("scenario", "joint"), [("pabi", "Knee_left"), ("roboy", "neck_3")])
def test_a_launched_robot_takes_a_command_and_leaves_nothing_running(scenario, joint):
    with Run(f"{scenario}.launch.py", command=LAUNCH, dance=False) as run:
        command = [
            *("ros2", "topic", "pub", "--once", JOINT_COMMAND),
            "roboy_communication_middleware/msg/JointCommand",
            f"{{link_name: [{joint}], angle: [-0.5]}}",
        ]
        subprocess.run(command, env=run.env, check=True, timeout=60)
        Puppet(run, scenario).wait_at(**{joint: -0.5})
        children = run.program.children()
        assert run.program.stop() == 0
        assert_all_end(children)


def test_a_file_that_lists_robots_is_launched_with_its_arguments(tmp_path):
    (file := tmp_path / "pair.yaml").write_text(
        "version: 2\nrobots:\n- {name: a, kind: puppet, model: pabi, pose: [0, 1]}\n"
        "- {name: b, kind: puppet, model: pabi, pose: [0, -1]}"
    )
    with Run("scenario.launch.py", command=LAUNCH, file=file, **{"b.dance": "true"}) as run:
        dancing, still = (run.ros.listen(f"/{n}/joint_states", JointState) for n in "ba")
        dancing.latest(lambda state: min(state.position) < -0.5)
        assert list(still.next().position) == pytest.approx(
            [0] * len(still.latest().name), abs=1e-3
        )


def test_a_dead_process_ends_the_launch_with_its_name():
    with Run("pabi.launch.py", command=LAUNCH) as run:
        children = run.program.children()
        run.host_of("puppet").kill()
        assert run.program.wait() != 0
        line = run.program.wait_for_line(lambda line: "process 'control' was killed" in line)
        assert "puppet" in line
        assert_all_end(children)


def test_a_launch_file_can_be_included_with_remappings_and_parameters(tmp_path):
    (mine := tmp_path / "mine.launch.py").write_text(INCLUDING)
    with Run(str(mine), command=LAUNCH[:2]) as run:
        assert "Knee_left" in run.ros.listen("/legs", JointState).latest().name
        answer = run.ros.call("/puppet/get_parameters", GetParameters, names=["hip_id"])
        assert answer.values[0].integer_value == 9
