"""Keeping what a spawn request reads inside the run's model folders, and free of code."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from simrig_core.files import MEBIBYTE
from simrig_core.xml_reader import Element
from simrig_description.elements import place
from simrig_description.reading.loose_xml import read_loose_xml
from simrig_description.reading.uris import Resolver
from simrig_gazebo.entities.refusal import RefusalError

MOST_DESCRIPTION_BYTES = 4 * MEBIBYTE
"""Of a model with all that it includes."""

_IN_FOLDER = re.compile(r"(?:model|package):/+(.*)", re.DOTALL)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]+:")
_XACRO_ADVICE = "xacro is code, and is not run for a request; expand it first"


class ModelFolders(Resolver):
    """Finds and reads the files of one request."""

    def __init__(self, folders: Sequence[str], own_file: Path) -> None:
        """`own_file` may be read too. It holds the request's string, if there is one."""
        super().__init__()
        self._roots = [Path(os.path.realpath(folder)) for folder in folders if folder]
        self._own_file = own_file
        self._bytes_left = MOST_DESCRIPTION_BYTES

    def find(self, uri: str, referrer: Path) -> Path:
        """Return the real path that a URI stands for, or refuse it.

        What is outside the folders gets the same answer as what is missing, and so stays unknown.
        """
        uri = uri.strip()
        if match := _IN_FOLDER.fullmatch(uri):
            path, starts = match[1], self._roots
        elif _SCHEME.match(path := uri.removeprefix("file://")):
            problem = f"{uri!r:.200} is not a local file, and nothing is downloaded for a request"
            raise RefusalError("UNSUPPORTED_ASSETS", problem)
        else:
            starts = [referrer.parent, referrer.parent.parent, *self._roots]
        for candidate in (start / each for each in (path, unquote(path)) for start in starts):
            if self.holds(candidate) and os.path.exists(candidate):
                return Path(os.path.realpath(candidate))
        raise self._not_found(uri)

    def holds(self, path: Path) -> bool:
        """Return whether a path leads into a folder, once its links are followed."""
        return "\0" not in str(path) and any(
            Path(os.path.realpath(path)).is_relative_to(root) for root in self._roots
        )

    def read_xml(self, path: Path) -> Element:
        """Read a description or a model.config that holds data alone."""
        if path != self._own_file and not (self.holds(path) and path.is_file()):
            raise self._not_found(str(path))
        if path.suffix == ".xacro":
            raise RefusalError("UNSUPPORTED_FORMAT", f"{path}: {_XACRO_ADVICE}")
        self._bytes_left -= path.stat().st_size
        if self._bytes_left < 0:
            problem = f"a model with its includes may take {MOST_DESCRIPTION_BYTES // MEBIBYTE} MiB"
            raise RefusalError("RESOURCE_PARSE_ERROR", problem)
        root = read_loose_xml(path)
        etree.cleanup_namespaces(root)  # An expanded file may still declare xacro's.
        for element in root.iter("{*}*"):
            if any("xacro" in f"{prefix} {uri}" for prefix, uri in element.nsmap.items()):
                raise RefusalError("UNSUPPORTED_FORMAT", f"{place(element)}: {_XACRO_ADVICE}")
            if element.tag.rpartition("}")[2] == "plugin":
                problem = "a plugin is code, and is not loaded for a request; take it out"
                raise RefusalError("UNSUPPORTED_ASSETS", f"{place(element)}: {problem}")
        # Their files would be looked for, though a spawned model has no use for them.
        for uri in root.xpath("//*[local-name()='script']/*[local-name()='uri']"):  # type: ignore[union-attr]
            uri.getparent().remove(uri)  # type: ignore[union-attr, arg-type]
        return root

    def check_references(self, file: Path) -> None:
        """Refuse a mesh that leads to a material, texture or buffer outside the folders."""
        for name in _references(file):
            name = name.strip().removeprefix("file://")
            # Gazebo looks for a texture in both places.
            starts = (file.parent, file.parent.parent / "materials/textures")
            paths = [start / each for start in starts for each in (name, unquote(name))]
            is_outside = any(os.path.lexists(path) and not self.holds(path) for path in paths)
            if is_outside or "://" in name or not self.holds(paths[0]):
                raise self._not_found(f"{name}, which {file.name} names,")
            if file.suffix.lower() == ".obj" and paths[0].is_file():
                self.check_references(paths[0].with_suffix(".mtl"))

    def _not_found(self, name: str) -> RefusalError:
        folders = ", ".join(map(str, self._roots)) or "none"
        return RefusalError("MISSING_ASSETS", f"{name:.200} is not in the model folders: {folders}")


def _references(file: Path) -> Iterator[str]:
    kind = file.suffix.lower()
    if kind == ".stl" or not file.is_file():
        return
    data = file.read_bytes()
    if kind in (".glb", ".gltf"):
        document = json.loads(
            data[20:][: int.from_bytes(data[12:16], "little")] if kind == ".glb" else data
        )
        uris = (
            each.get("uri", "") for key in ("buffers", "images") for each in document.get(key, ())
        )
        yield from (uri for uri in uris if uri and not uri.startswith("data:"))
        return
    text = data.decode(errors="replace")
    if kind == ".dae":
        yield from re.findall(r"<init_from>\s*(?:<ref>)?([^<]+)", text)
    else:
        keys = "mtllib" if kind == ".obj" else r"map_\w+|bump|disp|decal|refl|norm"
        for rest in re.findall(rf"(?mi)^[ \t]*(?:{keys})[ \t]+(.+)", text):
            yield from (rest, *rest.split())  # A name with spaces, or one among options.
