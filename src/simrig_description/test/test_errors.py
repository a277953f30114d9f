import random
import re

import pytest

from simrig_core.errors import InputError
from simrig_description import load_robot
from simrig_description.worlds import load_world

XACRO = "<robot xmlns:xacro='http://www.ros.org/wiki/xacro' name='r'>"
LINKS = "<link name='a'/><link name='b'/>"
ENTITIES = "".join(f"<!ENTITY e{i + 1} '{f'&e{i};' * 10}'>" for i in range(12))
BOMB = f"<!DOCTYPE r [\n<!ENTITY e0 'x'>{ENTITIES}]>"
DOUBLING = "".join(
    f"<xacro:macro name='m{i}'><xacro:m{i + 1}/><xacro:m{i + 1}/></xacro:macro>" for i in range(40)
)


def weld(parent, child):
    ends = f"<parent link='{parent}'/><child link='{child}'/>"
    return f"<joint name='{parent}{child}' type='fixed'>{ends}</joint>"


def hinge(parent, child):
    ends = f"<parent>{parent}</parent><child>{child}</child>"
    return f"<joint name='{parent}{child}' type='revolute'>{ends}</joint>"


def model(body):
    return f"<sdf version='1.7'><model name='m'>{body}</model></sdf>"


FAULTS = {
    "broken.urdf": ("<robot name='r'>\n<link name='a'></robot>", "not valid XML"),
    "bomb.urdf": (f"{BOMB}<robot name='&e12;'/>", "entities are not allowed"),
    "bomb.xacro": (f"{BOMB}{XACRO}&e12;</robot>", "entities are not allowed"),
    "loop.urdf": (f"<robot>{LINKS}\n{weld('a', 'b')}{weld('b', 'a')}</robot>", "a loop of links"),
    "loop.sdf": (model(f"{LINKS}\n{hinge('a', 'b')}{hinge('b', 'a')}"), "a loop of links"),
    "link.urdf": (f"<robot>{LINKS}\n{weld('a', 'c')}</robot>", "unknown link 'c'; valid: a, b"),
    "twice.urdf": ("<robot><link name='a'/>\n<link name='a'/></robot>", "a second link named 'a'"),
    "pose.sdf": (model("<link name='a'>\n<pose>1 2</pose></link>"), "needs 6 numbers"),
    "poses.sdf": (model("\n<link name='a'><pose relative_to='a'/></link>"), "a loop of poses"),
    "gone.sdf": (model("\n<include><uri>model://gone</uri></include>"), "'model://gone'"),
    "self.sdf": (model("\n<include><uri>self.sdf</uri></include>"), "a loop of includes"),
    "gone.xacro": (f"{XACRO}\n<xacro:include filename='x.xacro'/></robot>", "x.xacro"),
    "self.xacro": (f"{XACRO}\n<xacro:include filename='self.xacro'/></robot>", "loop of includes"),
    "find.xacro": (f"{XACRO}\n<link name='$(find gone)'/></robot>", "the package 'gone'"),
    "name.xacro": (XACRO + "\n<link name='${gone}'/></robot>", "'gone' is not defined"),
    "calls.xacro": (
        f"{XACRO}\n<xacro:macro name='m'><xacro:m/></xacro:macro><xacro:m/></robot>",
        "without end",
    ),
    "many.xacro": (
        f"{XACRO}\n{DOUBLING}<xacro:macro name='m40'/><xacro:m0/></robot>",
        "macro calls and includes",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_file_and_line(write, name):
    text, problem = FAULTS[name]
    with pytest.raises(InputError, match=f"{re.escape(name)}:2: .*{re.escape(problem)}"):
        load_robot(write(name, text))


def test_a_fault_in_an_included_xacro_file_points_into_that_file(write):
    write("part.xacro", f"{XACRO}{LINKS}\n\n{weld('a', 'c')}</robot>")
    with pytest.raises(InputError, match=r"part\.xacro:3: unknown link"):
        load_robot(write("r.xacro", f"{XACRO}<xacro:include filename='part.xacro'/></robot>"))


def test_a_mistyped_xacro_argument_is_refused(write):
    path = write("r.xacro", f"{XACRO}<xacro:arg name='side' default='l'/><link name='a'/></robot>")
    with pytest.raises(InputError, match="did you mean 'side'"):
        load_robot(path, xacro_args={"sdie": "r"})


SHAPE = "<geometry><cylinder><radius>1</radius><length>2</length></cylinder></geometry>"
SENSORS = """<sensor name='c' type='camera'><camera><pose>0 0 1 0 0 0</pose>
<horizontal_fov>1</horizontal_fov></camera><plugin name='p' filename='libgazebo_ros_camera.so'>
<cameraName>c</cameraName><updateRate>2</updateRate></plugin></sensor>
<sensor name='i' type='imu'><topic>imu</topic></sensor>"""
MODEL = f"""<model name='m'><pose frame=''>0 0 1 0 0 0</pose><link name='a'><visual name='v'>{SHAPE}
</visual>{SENSORS}</link><link name='b'/>{hinge("a", "b")}
<frame name='f' attached_to='b'/></model>"""
SAMPLES = {
    "r.urdf": f"""<robot name='r'><link name='a'><visual><geometry><box size='1 1 1'/></geometry>
    <material name='m'><color rgba='1 0 0 1'/></material></visual></link><link name='b'/>
    <joint name='j' type='revolute'><parent link='a'/><child link='b'/><axis xyz='0 0 1'/>
    <limit lower='-1' upper='1'/></joint><gazebo reference='a'>{SENSORS}</gazebo></robot>""",
    "m.sdf": f"<sdf version='1.6'>{MODEL}</sdf>",
    "w.world": f"<world>{MODEL}<gui><camera><pose>1 1 1 0 0 0</pose></camera></gui></world>",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_loads_or_is_refused_and_never_crashes(write, name):
    rng, text, refused = random.Random(7), SAMPLES[name], 0
    spots = list(re.finditer(r"(?<==')[^']*|(?<=>)[^<\n]+(?=<)|<(\w+)[^<>]*(/>|>[^<]*</\1>)", text))
    for _ in range(400):
        spot = rng.choice(spots)
        damage = rng.choice(
            ["", "0", "-1", "nan", "1e308", "a", "b", "world", "x::y", "0 0 0", "/"]
        )
        path = write(name, text[: spot.start()] + damage + text[spot.end() :])
        try:
            load_world(path) if name == "w.world" else load_robot(path).urdf()
        except InputError as error:
            refused += name in str(error)
    assert 0 < refused < 400
