"""Gazebo Classic's material scripts and defaults, as plain colours."""

import re
from pathlib import Path

from simrig_core.errors import InputError
from simrig_core.files import MEBIBYTE, read_text
from simrig_core.xml_reader import Element
from simrig_description.elements import place, remove, remove_all, select, set_text, text_in
from simrig_description.reading.documents import Loading

Color = tuple[float, ...]

_GREY = (0.7, 0.7, 0.7)
_CLASSIC_COLORS: dict[str, Color] = {
    "Grey": _GREY,
    "DarkGrey": (0.175, 0.175, 0.175),
    "White": (1, 1, 1),
    "FlatBlack": (0.1, 0.1, 0.1),
    "Black": (0, 0, 0),
    "Red": (1, 0, 0),
    "RedBright": (0.87, 0.26, 0.07),
    "Green": (0, 1, 0),
    "Blue": (0, 0, 1),
    "SkyBlue": (0.13, 0.44, 0.7),
    "Yellow": (1, 1, 0),
    "ZincYellow": (0.9725, 0.9529, 0.2078),
    "DarkYellow": (0.7, 0.7, 0),
    "Purple": (1, 0, 1),
    "Turquoise": (0, 1, 1),
    "Orange": (1, 0.5088, 0.0468),
    "Indigo": (0.33, 0, 0.5),
    "Gold": (0.8, 0.64869, 0.120759),
    # These are textures in Classic. Each gets a colour that suits its subject.
    "Wood": (0.6, 0.42, 0.24),
    "LightWood": (0.8, 0.66, 0.46),
    "WoodFloor": (0.6, 0.42, 0.24),
    "WoodPallet": (0.72, 0.6, 0.42),
    "Bricks": (0.6, 0.3, 0.22),
    "Grass": (0.3, 0.5, 0.2),
    "GrassFloor": (0.3, 0.5, 0.2),
    "Road": (0.25, 0.25, 0.25),
    "CeilingTiled": (0.85, 0.85, 0.82),
    "PaintedWall": (0.85, 0.83, 0.78),
}
_NUMBER = r"[ \t]+([0-9]*\.?[0-9]+)"


def convert_look(visual: Element, loading: Loading) -> None:
    """Give a visual the diffuse colour without which Harmonic draws it black."""
    for material in visual.findall("material"):
        _convert_script(material, loading)
    if select(visual, "material/diffuse | material/emissive | material/pbr"):
        return
    if ambient := text_in(visual, "material/ambient"):
        set_text(visual, "material/diffuse", ambient)
    elif select(visual, "geometry/mesh | geometry/heightmap"):
        remove_all(visual, "material")  # It has materials of its own.
    else:
        for light in ("ambient", "diffuse"):
            set_text(visual, f"material/{light}", (*_GREY, 1))


def _convert_script(material: Element, loading: Loading) -> None:
    """Replace a material's `<script>` by the colour that it stands for."""
    for shader in material.findall("shader[normal_map]"):
        loading.report.note(shader, "Classic's normal map is left out")
        remove(shader)
    script = material.find("script")
    if script is None:
        return
    name = text_in(script, "name")
    color = _own_color(name, script, loading) or _classic_color(name)
    if not color and name not in ("", "__default__") and material.find("diffuse") is None:
        loading.report.warn(script, f"the material {name!r} has no plain colour; shown grey")
        color = _GREY
    remove(script)
    if color:
        for light in ("ambient", "diffuse"):
            set_text(material, light, (*color, 1))
    if color and name.endswith("Glow"):
        set_text(material, "emissive", (*color, 1))
    if "Transparent" in name and (visual := material.getparent()) is not None:
        set_text(visual, "transparency", 0.5)


def named_colors() -> dict[str, Color]:
    """Return Classic's colours as red, green and blue from 0 to 1, by names in lower case."""
    return {name.lower(): color for name, color in _CLASSIC_COLORS.items()} | {"gray": _GREY}


def _classic_color(name: str) -> Color | None:
    plain = re.sub(r"(Glow|Transparent)(Overlay|Outline)?$", "", name.removeprefix("Gazebo/"))
    return _CLASSIC_COLORS.get(plain.replace("Gray", "Grey"))


def _own_color(name: str, script: Element, loading: Loading) -> Color | None:
    """Return the diffuse, or else the ambient, colour that the user's Ogre scripts give a name."""
    for uri in script.iterfind("uri"):
        path = loading.resolver.find(text_in(uri, "."), Path(place(uri).path))
        for file in [] if not path else sorted(path.glob("*.material")) or [path]:
            try:
                text = re.sub(r"//.*", "", read_text(file, MEBIBYTE))
            except InputError:
                continue  # Such as the folder of textures, which is listed beside the scripts.
            for definition in re.split(r"(?m)^[ \t]*material[ \t]+", text)[1:]:
                if re.split(r"[\s:{]", definition, maxsplit=1)[0] == name:
                    for light in ("diffuse", "ambient"):
                        if match := re.search(rf"\b{light}{_NUMBER * 3}", definition):
                            return tuple(min(float(value), 1.0) for value in match.groups())
    return None
