"""A spawn request is only data: it runs nothing, and reads nothing outside the model folders."""

import json
import socket

import pytest
from PIL import Image

from simrig_core.errors import SimrigError
from simrig_core.xml_reader import parse_xml
from simrig_gazebo.entities.reading import read_spawnable
from simrig_gazebo.entities.refusal import RefusalError
from simrig_gazebo.entities.selection import matching

BOX = "<box><size>1 1 1</size></box>"
TRIANGLES = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"
PLUGIN = "<plugin name='a' filename='b'/>"
POINT_MASS = (
    "<inertial><mass>1</mass>"
    "<inertia><ixx>1e-12</ixx><iyy>1e-12</iyy><izz>1e-12</izz></inertia></inertial>"
)
XACRO = "xmlns:xacro='http://www.ros.org/wiki/xacro'"


def model(shape=BOX, in_model="", in_visual="", in_link=""):
    geometry = f"<geometry>{shape}</geometry>"
    return (
        f"<sdf version='1.9'><model name='m'>{in_model}<link name='l'>{in_link}"
        f"<collision name='c'>{geometry}</collision><visual name='v'>{geometry}{in_visual}</visual>"
        "</link></model></sdf>"
    )


def mesh(uri):
    return model(f"<mesh><uri>{uri}</uri></mesh>")


def textured(uri):
    return model(
        in_visual=f"<material><pbr><metal><albedo_map>{uri}</albedo_map></metal></pbr></material>"
    )


def including(uri, more=""):
    return model(in_model=f"<include><uri>{uri}</uri>{more}</include>")


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    top = tmp_path_factory.mktemp("top")
    for name, text in {
        "outside/model.sdf": model(),
        "outside/part.obj": TRIANGLES,
        "models/good/model.sdf": mesh("part.obj"),
        "models/good/part.obj": TRIANGLES,
        "models/good/broken.stl": "no mesh",
        "models/good/broken.png": "no picture",
        "models/good/far.obj": f"mtllib far.mtl\n{TRIANGLES}",
        "models/good/far.mtl": "newmtl a\nmap_Kd -s 1 1 1 ../../outside/skin.png\n",
        "models/good/far.gltf": json.dumps({"buffers": [{"uri": "../../outside/part.obj"}]}),
        "models/good/arm.xacro": "<robot name='a'><link name='l'/></robot>",
        "models/coded/model.sdf": model(in_model=PLUGIN),
        "models/lead/model.config": "<model><sdf>../../outside/model.sdf</sdf></model>",
        "models/loop/model.sdf": including("model://loop"),
    }.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    for folder in ("outside", "models/good"):
        Image.new("RGB", (2, 2)).save(top / folder / "skin.png")
    (top / "models/link").symlink_to(top / "outside")
    (top / "models/linked").mkdir()
    (top / "models/linked/model.sdf").symlink_to(top / "outside/model.sdf")
    return top


@pytest.fixture(scope="module")
def read(top):
    def read(source):
        source = source.replace("TOP", str(top))
        uri, text = ("", source) if "<" in source else (source, "")
        spawnable = read_spawnable(uri, text, [str(top / "models")])
        return parse_xml(spawnable.sdf, "the answer"), spawnable.remarks

    return read


@pytest.mark.parametrize(
    "source",
    [
        "model://good",
        "good/model.sdf",
        "file://TOP/models/good/model.sdf",
        mesh("package://good/part.obj"),
        including("model://good"),
    ],
)
def test_files_in_the_folders_get_their_whole_path(read, top, source):
    root, _ = read(source)
    assert {uri.text for uri in root.iter("uri")} == {f"{top}/models/good/part.obj"}


@pytest.mark.parametrize(
    "source",
    [
        *("TOP/outside/model.sdf", "model://../outside", "model://%2e%2e/outside", "model://link"),
        *("model://linked", "model://lead", "model://nowhere"),
        *map(mesh, ("TOP/outside/part.obj", "../outside/part.obj", "model://link/part.obj")),
        *map(mesh, ("model://good/far.obj", "model://good/far.gltf")),
        *map(including, ("file://TOP/outside", "model://linked")),
        textured("TOP/outside/skin.png"),
        textured("TOP/outside/skin.png").replace("albedo", "ambient_occlusion"),
        mesh("part.obj").replace("<uri", "<uri simrig-place='TOP/outside/model.sdf:1'"),
    ],
)
def test_files_outside_the_folders_are_refused(read, source):
    with pytest.raises(RefusalError, match="is not in the model folders") as refusal:
        read(source)
    assert refusal.value.code == "MISSING_ASSETS"


def test_nothing_is_downloaded(read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        uri = f"http://127.0.0.1:{server.getsockname()[1]}/a.obj"
        for source in (uri, mesh(uri), including(uri), textured(uri)):
            with pytest.raises(RefusalError, match="nothing is downloaded"):
                read(source)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (model(in_model=PLUGIN), "plugin is code"),
        (model(in_visual=PLUGIN), "plugin is code"),
        (model(in_model=PLUGIN).replace("<sdf", "<sdf xmlns='urn:a'"), "plugin is code"),
        (f"<robot name='r'><link name='l'/><gazebo>{PLUGIN}</gazebo></robot>", "plugin is code"),
        (including("model://good", PLUGIN), "plugin is code"),
        (including("model://coded"), "coded/model.sdf:1: a plugin is code"),
        ("model://good/arm.xacro", "xacro is code"),
        (f"<robot name='r' {XACRO}><xacro:property name='a' value='1'/></robot>", "xacro is code"),
        ("<robot name='r'><xacro:include filename='a'/></robot>", "xacro is code"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><sdf/>", "entities are not allowed"),
        ("model://good/part.obj", "neither SDF nor URDF"),
        ("<sdf version='1.9'><world name='w'/></sdf>", "not a world"),
        ("model://loop", "a loop of includes"),
        (mesh("model://good/broken.stl"), "cannot read the mesh"),
        (mesh("model://good/model.sdf"), "a mesh must be one of"),
        (textured("model://good/broken.png"), "as a PNG or JPEG"),
        (model("<heightmap/>"), "must hold one of: box"),
        (model(in_link=POINT_MASS), "needs moments of inertia of at least 7.5e-09, not 1e-12"),
        (model("<plane/>"), "only a static model"),
        (model("<sphere><radius>-1</radius></sphere>"), "<radius> must be 1e-05 to 10000, not -1"),
        (model("<box><size>1e12 1 1</size></box>"), "<size> must be"),
        (model("<sphere><radius>nan</radius></sphere>"), "nan"),
        (model(in_link="<pose>1e30 0 0 0 0 0</pose>"), "<pose> must be"),
        (
            model(in_link=f"<collision name='c'><geometry>{BOX}</geometry></collision>" * 100),
            "not 101",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_code_and_what_would_harm_gazebo_are_refused(read, source, problem):
    with pytest.raises(RefusalError, match=problem):
        read(source)


def test_an_expanded_xacro_file_and_a_texture_are_taken(read, top):
    assert (
        read(f"<robot name='r' {XACRO}><link name='l'/></robot>")[0].find("model/link") is not None
    )
    root, _ = read(textured("model://good/skin.png"))
    assert root.findtext(".//albedo_map") == f"{top}/models/good/skin.png"


def test_what_is_not_passive_is_left_out_and_reported(read):
    root, remarks = read(model(in_link="<sensor name='s' type='imu'/><particle_emitter name='p'/>"))
    assert {part.tag for part in root.find("model/link")} <= {
        "pose",
        "inertial",
        "collision",
        "visual",
    }
    assert "<sensor> 's'" in remarks
    assert "<particle_emitter> 'p'" in remarks


def test_a_filter_is_only_a_pattern_and_cannot_run_for_ever():
    assert matching(["a", "-v", "b\nc"], "-v|c$") == ["-v", "b\nc"]
    with pytest.raises(SimrigError, match="took more than"):
        matching(["a" * 201 + "b"], r"^(a*)(a*)(a*)(a*)(a*)(a*)\6\5\4\3\2\1b$")
