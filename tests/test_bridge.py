"""The topic bridge, between ROS and a Gazebo that runs only its own stock systems."""

from types import SimpleNamespace

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String

from simrig_core.waiting import wait_until
from simrig_ros.conversions import to_seconds
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.run import BareGazebo

WORLD = """
<sdf version="1.11"><world name="space">
  <gravity>0 0 0</gravity>
  <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
  <plugin filename="gz-sim-imu-system" name="gz::sim::systems::Imu"/>
  <model name="top">
    <link name="body">
      <sensor name="imu" type="imu"><topic>imu</topic><update_rate>50</update_rate></sensor>
    </link>
    <plugin filename="gz-sim-velocity-control-system" name="gz::sim::systems::VelocityControl"/>
    <plugin filename="gz-sim-odometry-publisher-system" name="gz::sim::systems::OdometryPublisher">
      <dimensions>3</dimensions>
    </plugin>
    <plugin filename="gz-sim-triggered-publisher-system"
            name="gz::sim::systems::TriggeredPublisher">
      <input type="gz.msgs.StringMsg" topic="/talk"><match>data: "ping"</match></input>
      <output type="gz.msgs.StringMsg" topic="/talk">data: "pong"</output>
    </plugin>
  </model>
</world></sdf>
"""
CONFIG = """
- {topic_name: /clock, ros_type_name: rosgraph_msgs/msg/Clock, gz_type_name: gz.msgs.Clock}
- {topic_name: /talk, ros_type_name: std_msgs/msg/String, gz_type_name: gz.msgs.StringMsg}
- {ros_topic_name: /cmd_vel, gz_topic_name: /model/top/cmd_vel, direction: ROS_TO_GZ,
   ros_type_name: geometry_msgs/msg/Twist, gz_type_name: gz.msgs.Twist}
- {ros_topic_name: /odom, gz_topic_name: /model/top/odometry, direction: GZ_TO_ROS,
   ros_type_name: nav_msgs/msg/Odometry, gz_type_name: gz.msgs.Odometry}
- {topic_name: /imu, direction: GZ_TO_ROS, lazy: true, frame_id: gyro,
   ros_type_name: sensor_msgs/msg/Imu, gz_type_name: gz.msgs.IMU}
- {topic_name: /joints, direction: ROS_TO_GZ,
   ros_type_name: sensor_msgs/msg/JointState, gz_type_name: gz.msgs.Model}
"""


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bridge")
    (world := folder / "space.sdf").write_text(WORLD)
    (config := folder / "bridge.yaml").write_text(CONFIG)
    with (
        private_graph() as (ros, env),
        BareGazebo("-s", "-r", world, env=env),
        node_program("simrig_gazebo", "topic_bridge", env, config_file=config) as bridge,
    ):
        with ros.listen("/odom", Odometry) as odometry:
            odometry.next()
        yield SimpleNamespace(ros=ros, env=env, bridge=bridge)


def test_a_command_goes_in_and_its_effect_comes_out(rig):
    command = Twist(linear=Vector3(z=0.5), angular=Vector3(z=-0.25))

    def has_effect(message):
        rig.ros.publish("/cmd_vel", command)
        return message.twist.twist.linear.z == pytest.approx(0.5, abs=1e-3)

    with rig.ros.listen("/odom", Odometry) as odometry, rig.ros.listen("/imu", Imu) as imu:
        first = odometry.latest(has_effect)
        later = odometry.latest(lambda m: m.header.stamp.sec > first.header.stamp.sec)
        reading = imu.next()
    climbed = later.pose.pose.position.z - first.pose.pose.position.z
    elapsed = to_seconds(later.header.stamp) - to_seconds(first.header.stamp)
    assert climbed == pytest.approx(0.5 * elapsed, abs=1e-4)
    assert reading.angular_velocity.z == pytest.approx(-0.25, abs=1e-4)
    assert reading.header.frame_id == "gyro"


def test_a_two_way_topic_carries_each_message_once(rig):
    def words():
        return [message.data for message in talk.messages]

    def is_connected():
        rig.ros.publish("/talk", String(data="ping"))
        return "pong" in words()

    def let_time_pass():
        with rig.ros.listen("/odom", Odometry) as odometry:
            wait_until(lambda: odometry.count > 25, "half a simulated second")

    with rig.ros.listen("/talk", String, keep=100_000) as talk:
        wait_until(is_connected, "Gazebo's first answer")
        let_time_pass()
        earlier = len(words())
        for _ in range(3):
            rig.ros.publish("/talk", String(data="ping"))
        wait_until(lambda: words()[earlier:].count("pong") >= 3, "three answers")
        let_time_pass()
        assert sorted(words()[earlier:]) == ["ping"] * 3 + ["pong"] * 3


def test_the_clock_goes_one_way_even_if_the_file_says_both(rig):
    assert rig.ros.node.count_subscribers("/clock") == 0
    with rig.ros.listen("/clock", Clock, keep=50) as clock:
        wait_until(lambda: clock.count >= 50, "50 readings of the clock")
        times = [to_seconds(message.clock) for message in clock.messages]
    assert times == sorted(set(times))


def test_a_message_that_gazebo_cannot_hold_is_dropped_and_counted(rig):
    def counts_a_drop(message):
        rig.ros.publish("/joints", JointState(name=["a", "b"], position=[1.0]))
        return message.status[0].values[0].value != "0"

    with rig.ros.listen("/diagnostics", DiagnosticArray) as diagnostics:
        status = diagnostics.latest(counts_a_drop).status[0]
    assert "/joints: 2 joint names, but 1 values" in status.message
    assert rig.bridge.process.poll() is None


def test_a_pair_of_types_that_do_not_match_ends_the_bridge(rig, tmp_path):
    config = tmp_path / "bad.yaml"
    config.write_text(CONFIG.replace("gz.msgs.Twist", "gz.msgs.Pose"))
    with node_program("simrig_gazebo", "topic_bridge", rig.env, config_file=config) as bridge:
        assert bridge.wait() == 2
    assert "bad.yaml: /cmd_vel: geometry_msgs/msg/Twist pairs with gz.msgs.Twist" in bridge.output
    assert "Traceback" not in bridge.output
