"""A user's heightmap as the seabed."""

from collections.abc import Iterator
from pathlib import Path

from simrig_bringup.options import WorldOptions
from simrig_bringup.parts import Part
from simrig_core.arguments import user_path
from simrig_core.files import write_file
from simrig_core.xml_reader import Element, parse_xml
from simrig_core.yaml_reader import Value
from simrig_description.elements import remove, select, set_text

NAME = "seabed"

_LARGEST = 1e5
_MODEL = f"""
<model name="{NAME}"><static>true</static><link name="link">
  <visual name="sand">
    <material><ambient>0.62 0.55 0.38 1</ambient><diffuse>0.62 0.55 0.38 1</diffuse></material>
  </visual>
  <collision name="solid"/>
</link></model>
"""


def remove_seabed(root: Element) -> None:
    """Take the models and links of that name out of a world's `<sdf>`."""
    for found in select(root, f"world/model[@name='{NAME}'] | world/model/link[@name='{NAME}']"):
        remove(found)


def seabed(options: WorldOptions, run_dir: Path) -> Iterator[Part]:
    """Yield it, if there is one. A mesh is the same to contacts, sensors and the viewer."""
    size, span = _pair(options.seabed_size), _pair(options.seabed_z)
    if options.seabed is None:
        for stray in filter(None, (options.seabed_size, options.seabed_z)):
            raise stray.error(f"{stray.name} is for a heightmap; give seabed too")
        return
    from simrig_marine.grid_mesh import mesh_text  # numpy is slow to load.
    from simrig_marine.heightmap import read_heightmap

    if options.seabed_size and size and min(size) <= 0:
        raise options.seabed_size.error(f"seabed_size must be two lengths above 0, not {size}")
    heightmap = read_heightmap(user_path(options.seabed), span)
    write_file(mesh := run_dir / "seabed.obj", mesh_text(heightmap.z, size or heightmap.size))
    model = parse_xml(_MODEL, "the seabed")
    for shape in ("visual", "collision"):
        set_text(model, f"link/{shape}/geometry/mesh/uri", f"file://{mesh}")
    remarks = "".join(f"warning: {remark}\n" for remark in heightmap.remarks)
    yield Part(model, options.seabed.place, remarks=remarks)


def _pair(value: Value | None) -> tuple[float, float] | None:
    if value is None:
        return None
    first, second = value.numbers(2)
    if max(abs(first), abs(second)) > _LARGEST:
        raise value.error(f"{value.name} must be within {_LARGEST:g} m, not {first:g},{second:g}")
    return first, second
