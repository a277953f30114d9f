"""`localization:=external` and `tf:=own`, and a TwistStamped for each kind of robot."""

from urllib.parse import urlsplit

import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Imu
from tf2_msgs.msg import TFMessage

from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import to_tf
from simrig_tests import carts
from simrig_tests.driving import assert_drives, twist
from simrig_tests.tf import TfTree
from simrig_tests.viewer import Viewer, chromium

IMU = '<gazebo reference="base_link"><sensor name="imu" type="imu"/></gazebo>'


@pytest.fixture(scope="module")
def sim(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nav")
    (folder / "cart.urdf").write_text(carts.urdf(carts.TWO_WHEELS, carts.CLASSIC_DIFF, IMU))
    true = carts.urdf(carts.TWO_WHEELS, carts.HARMONIC_DIFF, carts.TRUE_ODOMETRY, IMU)
    (folder / "true.urdf").write_text(true)
    tags = carts.controlled(folder, "base", carts.DIFF_CONTROLLER, **carts.DIFF_PARAMETERS)
    (folder / "r3.urdf").write_text(carts.urdf(carts.TWO_WHEELS, tags))
    (folder / "nav.yaml").write_text("""version: 2
world: harbour
robots:
  - {name: cart, kind: robot, model: cart.urdf, hold: false, pose: [2.2, -3, 0.7]}
  - {name: r1, kind: robot, model: cart.urdf, hold: false, pose: [2.2, -2, 0.7], tf: own}
  - {name: r2, kind: robot, model: true.urdf, hold: false, pose: [2.2, -4, 0.7], tf: own}
  - {name: r3, kind: robot, model: r3.urdf, hold: false, pose: [2.2, -5, 0.7]}
  - {name: ann, kind: walker, pose: [2.2, -1.2]}
  - {name: tug, kind: tug, footprint: tug, pose: [-1.5, -4, 0.6]}
  - {name: gull, kind: boat, pose: [-1, 1.5]}""")
    with start_shared_sim(folder / "nav.yaml", localization="external") as sim:
        yield sim


@pytest.fixture(scope="module")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


@pytest.mark.parametrize("name", ["cart", "ann", "tug", "gull"])
def test_a_stamped_twist_drives_each_kind_below_an_odom_with_no_parent(sim, ros, name):
    with TfTree(ros) as tf:
        assert_drives(sim, ros, name, f"/{name}/cmd_vel", TwistStamped(twist=twist(0.5)))
        edge = wait_until(lambda: tf.edges.get(f"{name}/base_link"), "the base in TF")
        assert tf.world_pose("map") == Transform()
        assert edge.header.frame_id == f"{name}/odom"
        assert f"{name}/odom" not in tf.edges


@pytest.mark.parametrize("name", ["r1", "r2"])
def test_a_robot_may_have_plain_frames_on_a_tf_of_its_own(sim, ros, name):
    with (
        TfTree(ros) as shared,
        TfTree(ros, f"/{name}") as own,
        ros.listen(f"/{name}/imu", Imu) as imu,
        ros.listen(f"/{name}/odom", Odometry) as odometry,
    ):
        sim.run_until(lambda: imu.count and odometry.count, 30, every=0.05)
        frames = {"map", "base_link", "left_link", imu.latest().header.frame_id}
        wait_until(lambda: frames <= own.edges.keys(), "its frames")
        wait_until(lambda: "cart/left_link" in shared.edges, "the other robot's frames")
    assert own.edges["base_link"].header.frame_id == odometry.latest().header.frame_id == "odom"
    assert not any("/" in frame for frame in own.edges)
    assert all(frame == "map" or "/" in frame for frame in shared.edges)
    assert not any(frame.startswith(f"{name}/") for frame in shared.edges)


@pytest.fixture
def localized(sim):
    """Publish `map` to each `odom`, as a user's node does."""
    shared = [f"{name}/odom" for name in sim.robots if name not in ("r1", "r2")]
    with Client(sim.domain_id) as client:
        for namespace, frames in {"": shared, "/r1": ["odom"], "/r2": ["odom"]}.items():
            edges = [to_tf("map", frame, Transform(), Time()) for frame in frames]
            publisher = client.node.create_publisher(
                TFMessage, f"{namespace}/tf_static", qos.LATCHED
            )
            publisher.publish(TFMessage(transforms=edges))
        yield


@pytest.mark.usefixtures("localized")
def test_the_viewer_draws_localized_robots_and_drives_a_controller(sim):
    def has_its_speed():
        return sim.robot("r3").joints["left"].velocity * carts.RADIUS == pytest.approx(0.5)

    with chromium() as browser, Viewer(browser(), urlsplit(sim.viewer_url).port) as viewer:
        viewer.page.get_by_role("combobox", name="Robot").select_option("r3")
        viewer.use("Drive")
        viewer.page.keyboard.down("w")
        sim.run_until(has_its_speed, 30, every=0.05)
