import re

import pytest

from simrig_core.errors import InputError
from simrig_description import load_robot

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
    "bomb.sdf": (BOMB + model("<link name='&e12;'/>"), "entities are not allowed"),
    "attribute.urdf": ("<robot>\n<link name='a' name='b'/></robot>", "name redefined"),
    "deep.sdf": (model("\n" + "<model name='m'>" * 300 + "</model>" * 300), "depth"),
    "bomb.xacro": (f"{BOMB}{XACRO}&e12;</robot>", "entities are not allowed"),
    "loop.urdf": (f"<robot>{LINKS}\n{weld('a', 'b')}{weld('b', 'a')}</robot>", "a loop of links"),
    "loop.sdf": (model(f"{LINKS}\n{hinge('a', 'b')}{hinge('b', 'a')}"), "a loop of links"),
    "link.urdf": (f"<robot>{LINKS}\n{weld('a', 'c')}</robot>", "unknown link 'c'; valid: a, b"),
    "twice.urdf": ("<robot><link name='a'/>\n<link name='a'/></robot>", "a second link named 'a'"),
    "pose.sdf": (model("<link name='a'>\n<pose>1 2</pose></link>"), "must be 6 numbers"),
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


def test_a_file_over_the_size_limit_is_refused(write):
    with pytest.raises(InputError, match="larger than the limit of 16 MiB"):
        load_robot(write("r.urdf", f"<robot>{LINKS}</robot>".ljust(16 * 2**20 + 1)))


def test_includes_that_multiply_are_stopped(write):
    write("m12.sdf", model("<link name='a'/>"))
    for level in range(12):
        twins = (f"<include><uri>m{level + 1}.sdf</uri><name>{n}</name></include>" for n in "ab")
        path = write(f"m{level}.sdf", model("".join(twins)))
    with pytest.raises(InputError, match=r"sdf:1: more than 2000 includes"):
        load_robot(path.with_name("m0.sdf"))


def test_a_mistyped_xacro_argument_is_refused(write):
    path = write("r.xacro", f"{XACRO}<xacro:arg name='side' default='l'/><link name='a'/></robot>")
    with pytest.raises(InputError, match="did you mean 'side'"):
        load_robot(path, xacro_args={"sdie": "r"})
