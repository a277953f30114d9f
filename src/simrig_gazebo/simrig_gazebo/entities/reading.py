"""From a spawn request to SDF that Gazebo may be given.

This runs in a worker process, so that no file can hold up or crash the nodes.
"""

import tempfile
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from simrig_core.errors import InputError
from simrig_core.xml_reader import xml_text
from simrig_description.elements import remove_all, switch_in, unmarked_copy
from simrig_description.model.flattening import convert
from simrig_description.model.gazebo_check import check_with_gazebo
from simrig_description.reading.documents import SDF_VERSION, Loading, read_document
from simrig_description.robot import Robot
from simrig_gazebo.entities import limits
from simrig_gazebo.entities.model_folders import ModelFolders
from simrig_gazebo.entities.refusal import RefusalError
from simrig_gazebo.worker import serve

_SUFFIXES = (".sdf", ".urdf", ".xacro", ".config")


class Spawnable(NamedTuple):
    """A model that holds data alone, at the origin."""

    name: str
    """The one in its file, if any."""
    sdf: str
    remarks: str
    """What was changed or left out, a line each."""


def read_spawnable(uri: str, text: str, folders: list[str]) -> Spawnable:
    """Read the URDF or SDF at `uri`, or else in `text`. Raises RefusalError."""
    with tempfile.TemporaryDirectory(prefix="simrig-spawn-") as folder:
        own_file = Path(folder, "resource_string")
        own_file.write_text(text, errors="replace")

        def plain(message: object) -> str:
            return str(message).replace(f"{folder}/", "")

        files = ModelFolders(folders, own_file)
        try:
            path = files.find(uri, own_file) if uri else own_file
            is_known = (path.is_dir() or path.suffix in _SUFFIXES) if uri else "<" in text
            if not is_known:
                raise RefusalError("UNSUPPORTED_FORMAT", f"{path} is neither SDF nor URDF")
            spawnable = _read(path, files)
        except RefusalError as refusal:
            raise RefusalError(refusal.code, plain(refusal)) from None
        except (InputError, OSError) as error:
            raise RefusalError("RESOURCE_PARSE_ERROR", plain(error)) from None
        return spawnable._replace(remarks=plain(spawnable.remarks))


def _read(path: Path, files: ModelFolders) -> Spawnable:
    loading = Loading(files, read_xml=files.read_xml)
    document = read_document(path, loading)
    model = document.element
    if model.tag != "model":
        raise RefusalError("UNSUPPORTED_FORMAT", f"only a model can be spawned, not a {model.tag}")
    for uri in model.iter("uri"):
        if (uri.text or "").strip().startswith("http"):
            files.find(uri.text or "", path)  # Refuses it; the converter leaves such to Gazebo.
    name = model.get("name", "")
    model.set("name", "model")
    convert(model, document, loading, [])
    limits.keep_passive_parts(model, loading.report)
    limits.check_assets(model, files)
    if switch_in(model, "static"):
        # Gazebo has no use for them, and yet refuses faulty ones.
        for part in ("joint", "frame", "link/inertial"):
            remove_all(model, part)
    else:
        Robot(model, loading.report)  # Mends the names, joints and inertias in place.
        remove_all(model, "joint/axis/mimic")  # Harmonic's default physics refuses it.
    remove_all(model, "pose")
    limits.check_numbers(model)
    check_with_gazebo(model, loading.report)
    root = etree.Element("sdf", version=SDF_VERSION)
    root.append(unmarked_copy(model))
    return Spawnable(name, xml_text(root), str(loading.report).strip())


def _answer(uri: str, text: str, folders: list[str]) -> tuple[str, ...]:
    """Return a refusal's code and text, or no code and the fields of a Spawnable."""
    from simrig_gazebo.entities.trial import try_out  # Only this process may import it.

    try:
        spawnable = read_spawnable(uri, text, folders)
        try_out(spawnable.sdf)
    except RefusalError as refusal:
        return (refusal.code, str(refusal))
    return ("", *spawnable)


if __name__ == "__main__":
    serve(_answer)
