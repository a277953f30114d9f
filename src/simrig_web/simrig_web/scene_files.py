"""Which files the scene names: meshes and textures, and the files that those meshes refer to."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from ament_index_python import PackageNotFoundError, get_package_share_directory

from simrig_core.errors import InputError
from simrig_core.files import MEBIBYTE, read_bytes

_MESHES = (".obj", ".stl", ".dae", ".gltf", ".glb", ".ply", ".fbx")
_IMAGES = (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".webp", ".tif", ".tiff")
_SUFFIXES = (*_MESHES, *_IMAGES, ".mtl", ".bin")
_REFERRING = (".obj", ".mtl", ".dae", ".gltf", ".glb")
_LARGEST_SEARCHED = 256 * MEBIBYTE


def scene_file(uri: str, named: Iterable[str]) -> Path | None:
    """Return the file behind a URI, if one of the scene's URIs names it or leads to it."""
    wanted = _find(uri)
    roots = {path for path in map(_find, set(named)) if path}
    if wanted is None or wanted in roots:
        return wanted
    return wanted if wanted in _with_references(roots) else None


def scene_files(named: Iterable[str]) -> set[Path]:
    """Return all the files that these URIs name or lead to."""
    return _with_references({path for path in map(_find, set(named)) if path})


def _with_references(roots: set[Path]) -> set[Path]:
    materials = {path for root in roots for path in _references(root)}
    return roots | materials | {path for material in materials for path in _references(material)}


def _find(uri: str) -> Path | None:
    scheme, _, rest = uri.partition("://")
    if scheme == "package":
        package, _, inside = rest.partition("/")
        try:
            return _existing(get_package_share_directory(package), inside)
        except (PackageNotFoundError, ValueError):
            return None
    return _existing("/", rest) if scheme == "file" else None


def _existing(folder: str | Path, name: str) -> Path | None:
    """Return a file of a kind that a scene can use. Writers differ on whether to escape names."""
    for spelling in (name, unquote(name)):
        path = Path(os.path.normpath(os.path.join(folder, spelling)))
        if path.suffix.lower() in _SUFFIXES and os.path.isfile(path):
            return path
    return None


def _references(path: Path) -> list[Path]:
    if path.suffix.lower() not in _REFERRING:
        return []
    try:
        names = _cached_names(path, path.stat().st_mtime_ns)
    except (OSError, InputError):
        return []
    plain = [name.replace("\\", "/").removeprefix("file://") for name in names]
    # Gazebo also looks in the model's own texture folder.
    plain += [f"../materials/textures/{name.rpartition('/')[2]}" for name in plain]
    return [found for name in plain if (found := _existing(path.parent, name))]


@lru_cache(maxsize=1024)
def _cached_names(path: Path, _modified: int) -> frozenset[str]:
    return frozenset(_names(path.suffix.lower(), read_bytes(path, _LARGEST_SEARCHED)))


def _names(suffix: str, content: bytes) -> Iterator[str]:
    """Yield whatever may be a file's name. Only those that exist count."""
    if suffix in (".obj", ".mtl"):
        statement = rb"(?im)^[ \t]*(?:mtllib|map_\w+|bump|norm|disp)[ \t]+(.{1,1000})"
        for line in re.findall(statement, content.removeprefix(BOM_UTF8).replace(b"\r", b"\n")):
            # Options may come before a name, and a name may hold spaces.
            words = os.fsdecode(line).split()
            yield from words
            yield from (" ".join(words[start:]) for start in range(len(words)))
    elif suffix == ".dae":
        for name in re.findall(rb"<(?:init_from|ref)>([^<]{1,1000})<", content):
            yield os.fsdecode(name).strip().replace("&amp;", "&")
    else:
        for name in re.findall(rb'"uri"\s*:\s*("[^"]{1,1000}")', content):
            try:
                yield json.loads(name)
            except ValueError:
                continue
