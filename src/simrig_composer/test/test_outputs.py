"""The composed files, read back by sdformat and by other independent means."""

import math
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sdformat14 as sdformat
import trimesh
import yaml
from lxml import etree
from scipy.spatial.transform import Rotation

from simrig_composer.catalogue import SHIPPED_PARTS, Catalogue
from simrig_composer.folder import vehicle_files, write_folder
from simrig_composer.manifest import bridge_from_manifest
from simrig_composer.vehicle import resolve
from simrig_description.bridge_config import read_bridge_config

FREE_TYPES = ("ping_singlebeam", "imu", "gps", "camera", "lidar", "t200_prop_cw", "blueboat_flag")


def load(vehicle, parent):
    """Write the vehicle's folder, and return sdformat's root for it."""
    write_folder(vehicle_files(vehicle), parent / vehicle.name)
    config = sdformat.ParserConfig()
    config.add_uri_path("model://", str(parent))
    root = sdformat.Root()
    root.load(str(parent / vehicle.name / "model.sdf"), config)
    return root


def links_of(model):
    return [model.link_by_index(index) for index in range(model.link_count())]


def gazebo_topics(sdf):
    model = etree.fromstring(sdf)
    thrusters = model.xpath("//plugin[contains(@name, 'Thruster')]")
    others = model.xpath("//sensor/topic | //camera_info_topic | //odom_topic | //thruster/topic")
    others += model.xpath("//plugin[contains(@name, 'JointState')]/topic")
    joined = [f"{plugin.findtext('namespace')}/{plugin.findtext('topic')}" for plugin in thrusters]
    return sorted([*joined, *(element.text for element in others)])


def ros_topics(files):
    return {entry["ros_topic_name"] for entry in yaml.safe_load(files["ros_gz_bridge.yaml"])}


def random_parts(dice, root):
    def overrides(name):
        keys = ("topic", "gz_topic", "ros_topic")
        options = [f", {key}: {slash}{name}_t" for key in keys for slash in ("", "/", "deep/")]
        return dice.choice([*options, f", bridge: {{gz_topic_name: /raw/{name}}}", "", "", ""])

    parts, parents = [], [root]
    for slot, hand in (("motor_port", "ccw"), ("prop_stbd", "cw")):
        kind = dice.choice(["none", f"t200_prop_{hand}", f"m200_weedless_prop_{hand}"])
        more = "" if kind == "none" else f", name: {hand}{overrides(hand)}"
        parts.append(f"{{slot: {slot}, type: {kind}{more}}}")
    for index in range(dice.randrange(6)):
        kind, name = dice.choice(FREE_TYPES), f"p{index}"
        xyz, rpy = ([round(dice.uniform(-r, r), 3) for _ in "xyz"] for r in (0.3, 3))
        more = "" if kind in ("blueboat_flag", "camera") else overrides(name)
        place = f"parent: {dice.choice(parents)}, xyz: {xyz}, rpy: {rpy}"
        parts.append(f"{{type: {kind}, name: {name}, {place}{more}}}")
        parents.append(name)
    dice.shuffle(parts)
    return parts


@pytest.mark.parametrize("seed", range(40))
def test_sdformat_loads_a_generated_config_whose_files_agree(yard, seed):
    dice = random.Random(seed)
    root_name, name = dice.choice(["base_link", "hull"]), dice.choice(["blueboat", "Boat_7"])
    vehicle = yard.vehicle(
        *random_parts(dice, root_name),
        base=f"{{type: blueboat_chassis, name: {root_name}}}",
        more=f"topic_namespace: {name}\nslot_defaults: {dice.random() < 0.7}",
    )
    root, folder = load(vehicle, yard.folder), yard.folder / name
    model, bridge = root.model(), read_bridge_config(folder / "ros_gz_bridge.yaml")
    sdf, urdf = (folder / "model.sdf").read_bytes(), etree.parse(folder / f"{name}.urdf")

    assert sorted(entry.gz_topic for entry in bridge[1:]) == gazebo_topics(sdf)
    assert bridge_from_manifest(yard.path, folder / f"{name}.urdf", []) == bridge
    assert model.canonical_link_name() == root_name
    links = links_of(model)
    assert sum(link.inertial().mass_matrix().mass() for link in links) == pytest.approx(
        vehicle.mass.total, abs=1e-9
    )
    frames = urdf.xpath("/robot/link/@name")
    assert all(model.link_name_exists(f) or model.frame_name_exists(f) for f in frames)
    added = etree.fromstring(sdf)
    assert set(added.xpath("//gz_frame_id/text()")) <= {f"{name}/{frame}" for frame in frames}
    assert all(map(model.link_name_exists, added.xpath("//link_name/text()")))
    assert all(map(model.joint_name_exists, added.xpath("//joint_name/text()")))
    assert set(added.xpath("//link[sensor]/pose/text()")) <= {"0 0 0 0 0 0"}


@pytest.mark.parametrize("name", ["blueboat", "survey_boat", "bluerov2"])
def test_sdformat_finds_the_same_centre_of_mass_in_a_shipped_vehicle(yard, name):
    vehicle = resolve(yard.shipped / f"{name}.yaml")
    root = load(vehicle, yard.folder)
    masses, centres = [], []
    for link in links_of(root.model()):
        pose = link.semantic_pose().resolve("base_link") * link.inertial().pose()
        masses.append(link.inertial().mass_matrix().mass())
        centres.append((pose.x(), pose.y(), pose.z()))
    assert np.average(centres, axis=0, weights=masses) == pytest.approx(
        vehicle.mass.centre, abs=1e-6
    )
    if name == "blueboat":
        assert sum(masses) == pytest.approx(14.5, abs=1e-4)


def test_an_offset_and_rotated_sensor_on_a_lumped_link_keeps_its_pose(yard):
    vehicle = yard.vehicle(
        "{slot: ping_mount, xyz: 0.1 0.2 0, rpy: 0 0 90deg}",
        "{slot: ping, of: ping_mount, xyz: 0.05 0 0, rpy: 0 -90deg 0}",
    )
    root = load(vehicle, yard.folder)
    pose = root.model().link_by_name("ping_sensor").semantic_pose().resolve("base_link")
    found = (pose.x(), pose.y(), pose.z(), pose.roll(), pose.pitch(), pose.yaw())
    assert found == pytest.approx((0.4, 0.294, -0.055, 0, 0, math.pi / 2), abs=1e-5)


def test_plugins_and_topics_follow_the_parts(yard):
    files = yard.files(
        "{slot: motor_port, type: t200_prop_ccw, name: left, topic: drive/left}",
        "{slot: motor_stbd, joint: fixed}",
        "{slot: ping, of: ping_mount, topic: /depth, sonar: {rate: 2}}",
        "{type: ping_singlebeam, name: aft, xyz: -0.4 0 -0.1, bridge: {lazy: false}}",
    )
    assert ros_topics(files) == {
        *("/clock", "/blueboat/joint_states", "/blueboat/odom"),
        *("/blueboat/drive/left/thrust", "/depth/range", "/blueboat/aft/range"),
    }
    model = etree.fromstring(files["model.sdf"])
    assert model.xpath("//max_thrust/text()") == ["51.5"]
    assert model.xpath("//sensor/update_rate/text()") == ["2", "10"]
    driver = yaml.safe_load(files["driver.yaml"])["/**"]["ros__parameters"]
    assert driver["thruster.left.command_topic"] == "/blueboat/drive/left/cmd"
    assert b"gazebo" not in files["blueboat.urdf"].lower()


def test_a_shape_adds_nothing_for_gazebo_and_only_one_system_floats_a_boat(yard):
    def body(*parts, **keys):
        text = yard.files(*parts, **keys)["model.sdf"].split(b"-->")[1]
        return re.sub(rb"<(mass|inertia)>[\d. ]+", b"", text)

    assert body("{slot: mast, type: blueboat_antenna_mast}") == body("{slot: flag, type: none}")
    assert b"vessel_system" in body()
    assert b"vessel_system" not in body(more="hydrostatics: gazebo")


def test_the_gazebo_urdf_turns_a_gltf_visual_after_its_own_rotation(yard):
    visuals = "".join(
        f'<visual><origin xyz="1 2 3" rpy="0.3 -0.4 0.5"/>'
        f'<geometry><mesh filename="meshes/{file}"/></geometry></visual>'
        for file in ("a.GLB", "b.stl")
    )
    meshes = yard.part("statue", body=visuals) / "meshes"
    meshes.mkdir()
    for file in ("a.GLB", "b.stl"):
        (meshes / file).write_text(file)
    vehicle = yard.vehicle("{type: statue, name: statue, xyz: 0 0 0}")
    files = vehicle_files(vehicle)
    plain, turned = (etree.fromstring(files[f"blueboat{end}.urdf"]) for end in ("", ".gazebo"))
    changed = [b for a, b in zip(plain.iter(), turned.iter(), strict=True) if a.attrib != b.attrib]
    assert len(changed) == 3  # Two hulls and the statue.
    found = Rotation.from_euler("xyz", np.array(changed[-1].get("rpy").split(), float))
    own = Rotation.from_euler("xyz", (0.3, -0.4, 0.5))
    assert found.apply([(0, 1, 0), (1, 0, 0)]) == pytest.approx(own.apply([(0, 0, 1), (1, 0, 0)]))
    assert changed[-1].get("xyz") == "1 2 3"
    assert files["meshes/statue/b.stl"] == b"b.stl"
    assert vehicle_files(vehicle, turn_gltf=True)["blueboat.urdf"] == files["blueboat.gazebo.urdf"]


def test_a_load_off_centre_heels_the_boat_as_the_textbook_says(yard):
    yard.part("lead", mass=2)
    vehicle = yard.vehicle("{type: lead, name: lead, xyz: 0.027 0.3 0.07}")
    draft = 16.5 / 387.45
    height = (0.361**2 + 0.18**2 / 12) / draft - (0.07 + 0.031 - draft / 2)
    assert vehicle.hull.rest.pose.rpy[0] == pytest.approx(-2 * 0.3 / 16.5 / height, rel=0.002)


def test_free_text_stays_text(yard):
    text = "${1+1} $(env HOME) <&>"
    types = "ros_type_name: std_msgs/msg/Bool, gz_type_name: gz.msgs.Boolean"
    entry = f"{{topic_name: /a, {types}, frame_id: '{text}'}}"
    files = yard.files(more=f"extra_bridge_topics: [{entry}]")
    assert yaml.safe_load(files["ros_gz_bridge.yaml"])[-1]["frame_id"] == text


def test_every_shipped_part_can_be_read():
    catalogue = Catalogue()
    assert all(catalogue.part(name, None).shape.inertial.mass > 0 for name in catalogue.types)


def test_the_hull_mesh_is_what_its_script_makes_and_has_y_up(tmp_path):
    script = Path(__file__).parents[1] / "tools" / "make_hull_mesh.py"
    subprocess.run([sys.executable, script, tmp_path / "hull.glb"], check=True)
    made, shipped = (
        trimesh.load(folder / "hull.glb", force="mesh")
        for folder in (tmp_path, SHIPPED_PARTS / "blueboat_chassis" / "meshes")
    )
    assert made.volume == pytest.approx(shipped.volume)
    assert shipped.bounds[:, 1] == pytest.approx((-0.031, 0.149), abs=1e-4)


def test_a_boat_does_not_depend_on_those_composed_before_it(yard):
    first = yard.files()
    yard.part("ballast", mass=3)
    laden = "{type: ballast, name: lead, xyz: [0, 0, 0]}"
    before = yard.vehicle(laden)
    vehicle_files(before, turn_gltf=True, uri="file:///elsewhere")
    macro = yard.part_folders[0] / "ballast" / "part.xacro"
    macro.write_text(macro.read_text().replace('value="3"', 'value="5"'))
    after = yard.vehicle(laden)
    assert after.mass.total == pytest.approx(before.mass.total + 2)
    assert after.hull.rest.draft > before.hull.rest.draft
    assert yard.files() == first
