import math

import pytest
import sdformat14

from simrig_description import load_robot
from simrig_description.model.kinematics import link_poses
from simrig_description.worlds import load_world

BOX = "<geometry><box size='1 1 1'/></geometry>"
CAMERA = "<camera name='left'><image><width>640</width><height>480</height></image></camera>"
REMAP = "<ros><namespace>/bot</namespace><remapping>{}</remapping></ros>"
LINK = "<link name='link'/>"


def plugin(library, settings=""):
    return f"<plugin name='p' filename='lib{library}.so'>{settings}</plugin>"


@pytest.fixture
def robot_with(write):
    def load(on_link="", on_model="", **options):
        link = f"<link name='base'><visual>{BOX}</visual><collision>{BOX}</collision></link>"
        blocks = f"<gazebo reference='base'>{on_link}</gazebo><gazebo>{on_model}</gazebo>"
        robot = load_robot(write("r.urdf", f"<robot name='r'>{link}{blocks}</robot>"), **options)
        sdformat14.Root().load_sdf_string(robot.sdf())
        return robot

    return load


def sensor(kind, content="", name="eye"):
    return f"<sensor name='{name}' type='{kind}'>{content}</sensor>"


@pytest.mark.parametrize(
    ("settings", "image", "info"),
    [
        ("<cameraName>a/b</cameraName>", "/a/b/image_raw", "/a/b/camera_info"),
        (
            "<robotNamespace>/n</robotNamespace><cameraName>c</cameraName>"
            "<imageTopicName>rgb</imageTopicName><cameraInfoTopicName>/i</cameraInfoTopicName>",
            "/n/c/rgb",
            "/i",
        ),
        ("", "/eye/image_raw", "/eye/camera_info"),
        (
            REMAP.format("c/image_raw:=picture") + "<camera_name>c</camera_name>",
            "/bot/picture",
            "/bot/c/camera_info",
        ),
    ],
)
def test_camera_topics_are_those_of_classic(robot_with, settings, image, info):
    (camera,) = robot_with(sensor("camera", CAMERA + plugin("gazebo_ros_camera", settings))).cameras
    assert (camera.image_topic, camera.info_topic) == (image, info)


def test_a_pose_inside_the_camera_moves_the_sensor_and_its_frame(robot_with):
    poses = f"<pose>1 0 0 0 0 {math.pi / 2}</pose><camera><pose>2 0 0 0 0 0</pose></camera>"
    robot = robot_with(
        sensor("camera", poses + plugin("gazebo_ros_camera", "<frameName>/f</frameName>"))
    )
    assert robot.cameras[0].frame == "f"
    assert link_poses("base", robot.joints, {})["f"].apply((0, 0, 1)) == pytest.approx((1, 3, 0))
    assert robot.model().find(".//camera/pose") is None
    pose = [float(word) for word in robot.model().findtext(".//sensor/pose").split()]
    assert pose == pytest.approx([1, 2, 0, 0, 0, math.pi / 2])


def test_a_multicamera_becomes_a_stereo_pair(robot_with):
    settings = "<cameraName>s</cameraName><hackBaseline>0.07</hackBaseline>"
    eyes = CAMERA + CAMERA.replace("left", "right") + plugin("gazebo_ros_multicamera", settings)
    found = [(c.image_topic, c.baseline) for c in robot_with(sensor("multicamera", eyes)).cameras]
    assert found == [("/s/left/image_raw", 0), ("/s/right/image_raw", 0.07)]


def test_a_kinect_gives_colour_depth_and_points(robot_with):
    kinect = plugin("gazebo_ros_openni_kinect", "<cameraName>k</cameraName>")
    robot = robot_with(sensor("depth", CAMERA + kinect))
    assert robot.cameras[0].image_topic == "/k/image_raw"
    topics = {entry.ros_topic for entry in robot.bridge}
    assert topics == {"/k/points", "/k/depth/image_raw"}
    assert robot.cameras[0].depth_info_topic == "/k/depth/camera_info"


RAY = "<ray><scan><horizontal/></scan><range><min>1</min><max>2</max></range></ray>"
AS_SCAN = REMAP.format("~/out:=scan") + "<output_type>sensor_msgs/LaserScan</output_type>"


@pytest.mark.parametrize(
    ("kind", "library", "settings", "topic", "message", "system"),
    [
        ("ray", "laser", "<topicName>s</topicName>", "/s", "LaserScan", "Sensors"),
        ("gpu_ray", "ray_sensor", AS_SCAN, "/bot/scan", "LaserScan", "Sensors"),
        ("ray", "ray_sensor", "", "/p/out", "PointCloud2", "Sensors"),
        ("imu", "imu_sensor", "<topicName>i</topicName>", "/i", "Imu", "Imu"),
        ("gps", "gps_sensor", REMAP.format("~/out:=fix"), "/bot/fix", "NavSatFix", "NavSat"),
    ],
)
def test_other_sensors_keep_their_topics(
    robot_with, kind, library, settings, topic, message, system
):
    content = RAY * ("ray" in kind) + plugin(f"gazebo_ros_{library}", settings)
    robot = robot_with(sensor(kind, content))
    (entry,) = robot.bridge
    assert (entry.ros_topic, entry.ros_type) == (topic, f"sensor_msgs/msg/{message}")
    assert (entry.frame_id, robot.systems) == ("base", (system,))
    assert robot.model().find(".//plugin") is None


def test_an_imu_plugin_of_the_model_becomes_a_sensor_in_the_namespace(robot_with):
    settings = "<bodyName>base</bodyName><topicName>imu/data</topicName><updateRate>50</updateRate>"
    robot = robot_with(on_model=plugin("hector_gazebo_ros_imu", settings), namespace="one")
    assert [(e.ros_topic, e.frame_id) for e in robot.bridge] == [("/one/imu/data", "one/base")]
    assert robot.model().findtext("link/sensor/update_rate") == "50"


def test_nothing_is_dropped_in_silence(robot_with):
    plugins = "".join(map(plugin, ("gazebo_ros_control", "home_made", "BeRoboyPlugin")))
    robot = robot_with(
        "<wobble>1</wobble>" + sensor("sonar"), plugins + "<gripper name='g'/><old/>"
    )
    assert robot.model().find("plugin") is None
    for words in (
        "libgazebo_ros_control.so (p) is left out; Harmonic has gz_ros2_control",
        "libhome_made.so (p) is left out; no Harmonic counterpart",
        "libBeRoboyPlugin.so is now simrig's pose holder",
        "<wobble> has no meaning for 'base'",
        "<old> has no meaning for 'r'",
        "the sonar sensor 'eye' is not bridged",
        "<gripper> is left out",
    ):
        assert words in str(robot.report)


def test_a_system_of_the_world_is_not_loaded_twice(robot_with):
    names = "filename='ignition-gazebo-sensors-system' name='ignition::gazebo::systems::Sensors'"
    robot = robot_with(on_model=f"<plugin {names}/>")
    assert robot.systems == ("Sensors",)
    assert robot.model().find("plugin") is None


def test_gazebo_blocks_set_colour_and_friction(robot_with):
    model = robot_with("<material>Gazebo/Blue</material><mu1>0.3</mu1>").model()
    assert model.findtext(".//material/diffuse") == "0 0 1 1"
    assert model.findtext(".//collision/surface/friction/ode/mu") == "0.3"
    assert model.find(".//script") is None


def test_a_bare_classic_world_becomes_a_valid_one(write):
    write("ours/roboy/model.sdf", f"<sdf version='1.11'><model name='roboy'>{LINK}</model></sdf>")
    shelf = f"<sdf version='1.5'><model name='shelf'><static>1</static>{LINK}</model></sdf>"
    ours = write("ours/shelf/model.sdf", shelf).parent.parent
    path = write(
        "user/w.world",
        f"""<world name='w'><physics type='ode'><gravity>0 0 -1.6</gravity></physics>
        <include><uri>model://Roboy_with_camera_simplified</uri></include>
        <model name='moved'><pose frame=''>1 0 0 0 0 0</pose>
          <include><uri>model://shelf</uri></include></model>
        <state world_name='w'><model name='moved'><pose frame=''>7 0 0 0 0 0</pose></model></state>
        <gui><camera name='c'><pose>4 -4 3 0 0.25 2</pose></camera></gui>
        {plugin("gazebo_ros_state")}</world>""",
    )
    loaded = load_world(path, [ours])
    world = loaded.root.find("world")
    assert [(each.name, each.is_stand_in) for each in loaded.residents] == [("roboy", True)]
    assert world.findtext("gravity") == "0 0 -1.6"
    assert world.findtext("model/pose") == "7 0 0 0 0 0"
    assert world.findtext("model/static") == "true"
    assert world.findtext("gui/plugin/camera_pose") == "4 -4 3 0 0.25 2"
    assert "libgazebo_ros_state.so" in str(loaded.report)


def test_the_users_own_roboy_wins_over_ours(write):
    model = (
        f"<sdf version='1.4'><model name='mine'>{LINK}{plugin('ForceJointPlugin')}</model></sdf>"
    )
    write("models/Roboy_with_camera_simplified/model.sdf", model)
    include = "<include><uri>model://Roboy_with_camera_simplified</uri></include>"
    (resident,) = load_world(write("worlds/w.world", f"<world>{include}</world>")).residents
    assert (resident.name, resident.is_stand_in) == ("mine", False)


def test_an_imu_of_the_scenery_is_bridged_in_its_links_frame(write):
    post = f"<model name='post'><static>1</static><link name='l'>{sensor('imu')}</link></model>"
    (entry,) = load_world(write("w.world", f"<world>{post}</world>")).scenery.bridge
    assert (entry.ros_topic, entry.frame_id) == ("/post/eye", "l")


def test_cameras_of_the_scenery_get_topics_and_frames_of_their_own(write):
    eye = sensor("camera", CAMERA + plugin("gazebo_ros_camera", "<frameName>f</frameName>"))
    posts = "".join(
        f"<model name='post{x}'><static>true</static><pose>{x} 0 0 0 0 0</pose>"
        f"<link name='l'>{eye}</link></model>"
        for x in (1, 2)
    )
    scenery = load_world(write("w.world", f"<world>{posts}</world>")).scenery
    assert [camera.image_topic for camera in scenery.cameras] == ["/image_raw", "/image_raw_2"]
    assert [scenery.frames[camera.frame].position[0] for camera in scenery.cameras] == [1, 2]
