"""A user's files: a world with every kind of shape and mesh, and a robot with awkward names."""

from xml.sax.saxutils import quoteattr

import numpy as np
import trimesh
from PIL import Image

MARKUP = "<img src=x onerror=alert(1)>"
"""The name of the robot's one moving link."""

JOINT = "<b>lift</b> & co"

CUBE_CORNERS = "".join(f"v {x} {y} {z}\n" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1))
CUBE_FACES = ((1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4))

# One upright triangle, a metre high in centimetres, and opaque as old exporters write it.
COLLADA = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
  <diffuse><color>1 1 0 1</color></diffuse><transparency><float>0</float></transparency>
  </lambert></technique></profile_COMMON></effect>
</library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">0 -30 0 0 30 0 0 0 100</float_array>
    <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
  </source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p>
  </triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene"><node id="n"><instance_geometry url="#g">
  <bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common>
  </bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""

INERTIAL = (
    '<inertial><mass value="2"/>'
    '<inertia ixx=".02" iyy=".02" izz=".02" ixy="0" ixz="0" iyz="0"/></inertial>'
)

ROBOT = f"""<robot name="lifter">
<link name="base">{INERTIAL}<visual><origin xyz="0 0 0.1"/>
  <geometry><mesh filename="package://lifter/meshes/my base.STL" scale=".001 .001 .001"/></geometry>
  <material name="red"><color rgba="1 0 0 1"/></material></visual></link>
<link name={quoteattr(MARKUP)}>{INERTIAL}<visual>
  <geometry><box size=".3 .3 .6"/></geometry>
  <material name="white"><color rgba="1 1 1 1"/></material></visual></link>
<joint name={quoteattr(JOINT)} type="prismatic"><origin xyz="0 0 0.5"/><axis xyz="0 0 1"/>
  <parent link="base"/><child link={quoteattr(MARKUP)}/>
  <limit lower="0" upper="0.25" effort="100" velocity="1"/></joint>
</robot>"""


def _mesh(name, scale=1):
    return f"<mesh><uri>meshes/{name}</uri><scale>{scale} {scale} {scale}</scale></mesh>"


STATIC_MODELS = {
    "obj": ("-0.6 -1.2 0.2", _mesh("crate.obj", 0.2)),
    "dae": ("-1 0.2 0", _mesh("sail.dae")),
    "glb": ("0.3 0.9 0.2", _mesh("block.glb")),
    "cut": ("0 0 0", _mesh("cut.stl")),
    "broken": ("0 0 0", _mesh("broken.glb")),
    "cone": ("-3 0 0.5", "<cone><radius>0.3</radius><length>1</length></cone>"),
    "capsule": ("-3 1 0.5", "<capsule><radius>0.2</radius><length>0.6</length></capsule>"),
    "ellipsoid": ("-3 2 0.4", "<ellipsoid><radii>0.2 0.3 0.4</radii></ellipsoid>"),
    "wedge": (
        "-3 3 0",
        "<polyline><point>0 0</point><point>1 0</point><point>0 1</point>"
        "<height>0.5</height></polyline>",
    ),
    "hill": ("-8 6 0", "<heightmap><uri>meshes/hill.png</uri><size>4 4 1</size></heightmap>"),
}

BALL = """<model name="ball"><pose>-2 -1 1 0 0 0</pose><link name="link">
<collision name="c"><geometry><sphere><radius>0.2</radius></sphere></geometry></collision>
<visual name="v"><geometry><sphere><radius>0.2</radius></sphere></geometry>
<transparency>0.25</transparency><material><diffuse>0.5 0.4 0.3 1</diffuse></material></visual>
</link></model>"""


def static_model(name, position, geometry):
    return (
        f'<model name="{name}"><static>true</static><pose>{position} 0 0 0</pose><link name="link">'
        f'<visual name="v"><geometry>{geometry}</geometry></visual></link></model>'
    )


def write_gallery(folder):
    """Write the files, and return the robot's and the world's.

    Only the meshes have pure colours: the STL red, the OBJ's texture green, the glTF blue, and the
    COLLADA yellow.
    """
    package = folder / "my files" / "lifter"
    meshes = package / "meshes"
    meshes.mkdir(parents=True)
    trimesh.creation.cylinder(radius=300, height=200).export(meshes / "my base.STL", "stl")
    block = trimesh.creation.box((0.4, 0.4, 0.4))
    blue = trimesh.visual.material.PBRMaterial(baseColorFactor=(0, 0, 255, 255))
    block.visual = trimesh.visual.TextureVisuals(material=blue)
    block.export(meshes / "block.glb")
    (meshes / "cut.stl").write_bytes(bytes(80) + bytes([9, 0, 0, 0]) + bytes(60))
    (meshes / "broken.glb").write_text("not a mesh")
    (meshes / "sail.dae").write_text(COLLADA)
    faces = "".join(f"f {' '.join(f'{index}/1' for index in face)}\n" for face in CUBE_FACES)
    (meshes / "crate.obj").write_text(
        f"mtllib crate.mtl\n{CUBE_CORNERS}vt 0.5 0.5\nusemtl paint\n{faces}"
    )
    (meshes / "crate.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd green paint.png\n")
    (package / "materials/textures").mkdir(parents=True)
    Image.new("RGB", (4, 4), (0, 255, 0)).save(package / "materials/textures/green paint.png")
    bump = np.sin(np.linspace(0, np.pi, 33))
    Image.fromarray((np.outer(bump, bump) * 255).astype(np.uint8)).save(meshes / "hill.png")

    (package / "lifter.urdf").write_text(ROBOT)
    models = "".join(static_model(name, *parts) for name, parts in STATIC_MODELS.items())
    (package / "gallery.world").write_text(
        '<sdf version="1.11"><world name="gallery">'
        f"<include><uri>model://ground_plane</uri></include>{models}{BALL}</world></sdf>"
    )
    return package / "lifter.urdf", package / "gallery.world"
