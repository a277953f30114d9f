import rclpy
from rclpy.node import Node

from simrig_core.yaml_reader import read_yaml

REPEATS = """
probe:
  ros__parameters:
    rate: 10
    gains: {p: 1, d: 2}
    joints: [a, b]
    rate: 20
    gains: {p: 3}
probe:
  ros__parameters:
    joints: [c]
"""


def test_repeated_keys_mean_what_they_do_to_rclpy(tmp_path):
    (file := tmp_path / "probe.yaml").write_text(REPEATS)
    ours = read_yaml(file, is_ros=True).plain()["probe"]["ros__parameters"]
    assert ours == {"rate": 20, "gains": {"p": 3, "d": 2}, "joints": ["c"]}
    rclpy.init(
        args=["--ros-args", "--params-file", str(file)], context=(context := rclpy.Context())
    )
    try:
        node = Node("probe", context=context, automatically_declare_parameters_from_overrides=True)
        theirs = [node.get_parameter(n).value for n in ("rate", "gains.p", "gains.d", "joints")]
        node.destroy_node()
    finally:
        context.shutdown()
    assert theirs == [ours["rate"], *ours["gains"].values(), ours["joints"]]
