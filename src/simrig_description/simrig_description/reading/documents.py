"""From a path to the `<model>` or `<world>` that it describes, whatever its format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from simrig_core.errors import InputError, Place, UnusedArgumentError
from simrig_core.xml_reader import Element
from simrig_description.elements import error_at, mark_places, select
from simrig_description.reading.loose_xml import read_loose_xml
from simrig_description.reading.urdf_reader import urdf_to_model
from simrig_description.reading.uris import Resolver
from simrig_description.report import Report

SDF_VERSION = "1.11"
"""What every model and world is converted to."""

MODEL_SUFFIXES = (".urdf", ".xacro", ".sdf", ".world")

Version = tuple[int, ...]


@dataclass
class Loading:
    """What the files of one robot or world share while they are read."""

    resolver: Resolver
    report: Report = field(default_factory=Report)
    includes: int = 0
    read_xml: Callable[[Path], Element] = read_loose_xml
    """Reads each description and model.config, and may refuse it."""


@dataclass(frozen=True)
class Document:
    """One file's SDF. Its elements know their places wherever they are moved."""

    path: Path
    element: Element
    """A `<model>`, `<world>`, `<light>` or `<actor>`."""
    version: Version
    urdf_extras: tuple[Element, ...] = ()
    """What a URDF holds for other tools, such as `<ros2_control>`, still in its place there."""


def read_document(
    path: Path, loading: Loading, xacro_args: Mapping[str, str] | None = None
) -> Document:
    """Read a URDF, xacro or SDF file, or a model folder."""
    if path.name == "model.config" or path.is_dir():
        path = _model_file(path if path.is_dir() else path.parent, loading)
    root = loading.read_xml(path)
    if path.suffix == ".xacro" or "xacro" in root.nsmap:
        from simrig_description.reading.xacro_reader import expand_xacro  # Slow to import.

        root = expand_xacro(path, xacro_args or {}, loading.resolver)
    elif xacro_args:
        problem = f"not a xacro file, so it takes no {', '.join(xacro_args)}"
        raise UnusedArgumentError(problem, Place(path), next(iter(xacro_args)))
    mark_places(root)
    for element in root.iter("{*}*"):
        if root.nsmap.get(None) and element.tag.startswith(f"{{{root.nsmap[None]}}}"):
            element.tag = element.tag.partition("}")[2]
    for element in root.iter("joint", "sensor", "light", "noise"):
        if (kind := element.get("type")) and next(element.iterancestors("plugin"), None) is None:
            element.set("type", kind.lower())
    if root.tag == "robot":
        extras = tuple(select(root, "ros2_control | transmission | joint/safety_controller"))
        return Document(path, urdf_to_model(root, loading.report), _version(SDF_VERSION), extras)
    kinds = ("world", "model", "light", "actor")
    found = [root] if root.tag in kinds else []
    if root.tag in ("sdf", "gazebo"):
        found = [element for kind in kinds for element in root.iterfind(kind)]
    if not found:
        problem = (
            f"expected a <robot>, or an <sdf> with a <model> or <world>, not this <{root.tag}>"
        )
        raise error_at(root, problem)
    for other in found[1:]:
        loading.report.warn(other, f"this <{other.tag}> is left out: a file holds only one")
    # Without a version it is a Classic file; 1.6 reads axes as every later version does.
    return Document(path, found[0], _version(root.get("version", "")) or (1, 6))


def _version(text: str) -> Version:
    return tuple(int(part) for part in text.strip().split(".") if part.isdecimal())


def _model_file(folder: Path, loading: Loading) -> Path:
    """Return the newest description that a folder's model.config lists, or else its only one."""
    if (folder / "model.config").is_file():
        config = loading.read_xml(folder / "model.config")
        listed = [
            entry for entry in config.iterchildren("sdf", "urdf") if (entry.text or "").strip()
        ]
        listed.sort(key=lambda entry: _version(entry.get("version", "")), reverse=True)
        files = [folder / (entry.text or "").strip() for entry in listed]
        if present := [file for file in files if file.is_file()]:
            return present[0]
        if files:
            raise error_at(listed[0], f"the model's file {files[0].name!r} is missing")
    if (folder / "model.sdf").is_file():
        return folder / "model.sdf"
    files = sorted(
        file
        for pattern in ("*", "urdf/*")
        for file in folder.glob(pattern)
        if file.suffix in MODEL_SUFFIXES
    )
    if len(files) == 1:
        return files[0]
    choices = ", ".join(str(file.relative_to(folder)) for file in files)
    problem = f"name one of its files: {choices}" if files else "nor a URDF, xacro or SDF file"
    raise InputError(f"this folder has no model.config; {problem}", Place(folder))
