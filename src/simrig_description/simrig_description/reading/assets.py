"""The meshes and textures that a model names, and stand-ins for those that are missing."""

from copy import deepcopy
from pathlib import Path

from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import error_at, place, remove, remove_all, text_in
from simrig_description.reading.documents import Loading
from simrig_description.reading.uris import is_remote

STAND_IN_SIDE = 0.05

_MAPS = ("albedo", "normal", "roughness", "metalness", "emissive", "light", "environment")
_FILE_TAGS = ("uri", "filename", "texture", "diffuse", "normal", *(f"{kind}_map" for kind in _MAPS))


def resolve_files(root: Element, loading: Loading) -> None:
    """Make the path of each mesh and texture absolute, and stand in for those that are missing."""
    missing: dict[Element, Element] = {}
    for element in list(root.iter(*_FILE_TAGS)):
        uri, owner = text_in(element, "."), element.getparent()
        if owner is None or not uri or is_remote(uri) or uri == "__default__":
            continue
        is_color = element.tag in ("diffuse", "normal") and owner.tag != "texture"
        is_pattern = element.tag == "texture"
        if (
            is_color
            or (is_pattern and owner.tag != "projector")
            or next(element.iterancestors("plugin", "script", "shader"), None) is not None
        ):
            continue
        path = loading.resolver.find(uri, Path(place(element).path))
        if path and path.is_file():
            element.text = str(path)
        elif owner.tag == "mesh":
            missing[owner] = element
        elif is_pattern:
            loading.report.warn(element, f"cannot find {uri!r}; its projector is left out")
            remove(owner)
        elif element.tag.endswith("_map") or owner.tag == "texture":
            loading.report.warn(element, f"cannot find the texture {uri!r}; left out")
            remove(owner if owner.tag == "texture" else element)
        else:
            raise error_at(element, f"cannot find {uri!r}")
    _stand_in_for(missing, root, loading)


def _stand_in_for(missing: dict[Element, Element], link: Element, loading: Loading) -> None:
    """Replace a link's missing meshes, each of which is given with its `<uri>`."""
    are_shown = False
    collisions = [
        part
        for part in link.iterfind("collision")
        if part.find("geometry/*") is not None and part.find("geometry/*") not in missing
    ]
    for mesh, name in missing.items():
        problem = f"cannot find the mesh {text_in(name, '.')!r}"
        visual = next(mesh.iterancestors("visual"), None)
        if visual is not None and collisions:
            loading.report.warn(name, f"{problem}; the link's collision shapes stand in")
            if not are_shown:
                _show_instead(collisions, visual)
            are_shown = True
            remove(visual)
        else:
            loading.report.warn(name, f"{problem}; a small box stands in")
            mesh.clear()
            mesh.tag = "box"
            add_element(mesh, "size", [STAND_IN_SIDE] * 3)


def _show_instead(collisions: list[Element], visual: Element) -> None:
    for collision in collisions:
        stand_in = deepcopy(visual)
        for tag in ("pose", "geometry"):
            remove_all(stand_in, tag)
            stand_in.extend(map(deepcopy, collision.findall(tag)))
        visual.addprevious(stand_in)
