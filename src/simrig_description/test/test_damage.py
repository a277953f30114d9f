"""A damaged file gives a model that Gazebo takes, or an InputError that names the file."""

import copy
import random

import pytest
from lxml import etree

from simrig_core.errors import InputError
from simrig_core.xml_reader import parse_xml
from simrig_description import load_robot
from simrig_description.model.kinematics import urdf_tree
from simrig_description.worlds import load_world

CASES = 150
SENSORS = """
<sensor name='c' type='camera'><camera><pose>0 0 1 0 0 0</pose><horizontal_fov>1</horizontal_fov>
  <image><width>8</width><height>6</height></image></camera>
  <plugin name='p' filename='libgazebo_ros_camera.so'><cameraName>c</cameraName>
    <frameName>lens</frameName><updateRate>2</updateRate></plugin></sensor>
<sensor name='i' type='imu'><topic>imu</topic></sensor>
<sensor name='g' type='gps'><pose>1 0 0 0 0 0</pose></sensor>"""
DRIVE = """<plugin name='d' filename='libgazebo_ros_diff_drive.so'>
  <leftJoint>j</leftJoint><rightJoint>k</rightJoint><wheelDiameter>1</wheelDiameter></plugin>"""
MODEL = f"""<model name='m'><pose frame=''>0 0 1 0 0 0</pose><static>false</static>
<link name='a'><inertial><mass>1</mass><inertia><ixx>1</ixx></inertia></inertial>{SENSORS}
  <visual name='v'><geometry><cylinder><radius>1</radius><length>2</length></cylinder></geometry>
    <material><script><uri>media</uri><name>Gazebo/Red</name></script></material></visual></link>
<link name='b'/><link name='c'/><frame name='f' attached_to='b'/>{DRIVE}
<joint name='j' type='revolute'><parent>a</parent><child>b</child>
  <axis><xyz>0 1 0</xyz><limit><lower>-1</lower><upper>1</upper></limit></axis></joint>
<joint name='k' type='universal'><parent>b</parent><child>c</child></joint>
<include><uri>part.sdf</uri><name>part</name><pose>0 1 0 0 0 0</pose></include></model>"""
PART = "<sdf version='1.7'><model name='p'><link name='l'/></model></sdf>"
URDF_BODY = f"""<link name='a'><visual><origin xyz='0 0 1'/><geometry><box size='1 1 1'/></geometry>
  <material name='m'><color rgba='1 0 0 1'/></material></visual></link>
<link name='b'><inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1'/></inertial>
  <collision><geometry><mesh filename='b.stl' scale='1 1 1'/></geometry></collision></link>
<link name='c'/>
<joint name='j' type='revolute'><parent link='a'/><child link='b'/><axis xyz='0 0 1'/>
  <limit lower='-1' upper='1'/><dynamics damping='1'/></joint>
<joint name='k' type='continuous'><parent link='b'/><child link='c'/>
  <mimic joint='j' multiplier='2'/></joint>
<gazebo reference='b'>{SENSORS}<mu1>1</mu1></gazebo><gazebo>{DRIVE}</gazebo>"""
SAMPLES = {
    "r.urdf": f"<robot name='r'>{URDF_BODY}</robot>",
    "r.xacro": """<robot name='r' xmlns:xacro='http://www.ros.org/wiki/xacro'>
      <xacro:arg name='n' default='2'/><xacro:property name='size' value='${$(arg n) / 4}'/>
      <xacro:macro name='leg' params='name x:=1 *shape'><xacro:if value='${x > 0}'>
        <link name='${name}'><visual><xacro:insert_block name='shape'/></visual></link>
        <joint name='${name}_j' type='continuous'><parent link='a'/><child link='${name}'/>
          <origin xyz='${x * size} 0 0'/></joint></xacro:if></xacro:macro>
      <link name='a'/>
      <xacro:leg name='b'><geometry><sphere radius='${size}'/></geometry></xacro:leg>
      </robot>""",
    "m.sdf": f"<sdf version='1.6'>{MODEL}</sdf>",
    "w.world": f"""<world name='w'>{MODEL}<physics type='ode'><gravity>0 0 -9</gravity></physics>
      <model name='post'><static>true</static><link name='l'>{SENSORS}</link></model>
      <frame name='f' attached_to='post'/><light name='sun' type='point'/>
      <state><model name='m'><pose>1 0 0 0 0 0</pose><scale>1 1 1</scale></model></state>
      <gui><camera><pose>1 1 1 0 0 0</pose></camera></gui></world>""",
}
VALUES = (
    *("", " ", "0", "-1", "nan", "inf", "1e308", "1,5", "0 0 0", "1e308 1e308 1e308 0 0 0"),
    *(
        "a",
        "b",
        "world",
        "x::y",
        "__model__",
        "/",
        "..",
        "true",
        "fixed",
        "ü",
        "${",
        "$(",
        "x" * 300,
    ),
)


def damaged(text, rng):
    """Return the text with one to three values, elements or stretches of characters spoiled."""
    if rng.random() < 0.1:
        start = rng.randrange(len(text))
        junk = rng.choice(["", "<", ">", "'", "&", "--", "<!--", "\0", text[start : start + 30]])
        return text[:start] + junk + text[start + rng.choice([0, 1, 20, len(text)]) :]
    root = etree.fromstring(text)
    for _ in range(rng.randint(1, 3)):
        elements = list(root.iter())
        element, other = rng.choice(elements), rng.choice(elements)
        match rng.choice(["value", "value", "value", "drop", "copy", "rename"]):
            case "value" if element.attrib:
                element.set(rng.choice(element.keys()), rng.choice(VALUES))
            case "value":
                element.text = rng.choice(VALUES)
            case "drop" if element.attrib and rng.random() < 0.5:
                del element.attrib[rng.choice(element.keys())]
            case "drop" if element is not root:
                element.getparent().remove(element)
            case "copy":
                other.append(copy.deepcopy(element))
            case "rename":
                element.tag = other.tag
    return etree.tostring(root, encoding="unicode")


def load(path):
    if path.suffix == ".world":
        load_world(path).check()
    else:
        robot = load_robot(path)
        robot.check()
        robot.lowest_point()
        assert urdf_tree(parse_xml(robot.urdf(), path))[0] == robot.root_link


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_loads_or_is_refused_and_never_crashes(write, name):
    write("part.sdf", PART)
    load(write(name, SAMPLES[name]))
    rng, errors = random.Random(7), []
    for _ in range(CASES):
        path = write(name, damaged(SAMPLES[name], rng))
        try:
            load(path)
        except InputError as error:
            errors.append(str(error))
    assert [error for error in errors if str(path.parent) not in error] == []
    assert CASES / 10 < len(errors) < CASES * 9 / 10
