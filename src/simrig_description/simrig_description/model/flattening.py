"""Turning a `<model>` of any SDF version, with all it includes, into one flat Harmonic model."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from simrig_core.errors import InputError
from simrig_core.xml_reader import Element
from simrig_description.classic.legacy import mend_legacy
from simrig_description.classic.materials import convert_look
from simrig_description.elements import (
    FALLBACK_ATTRIBUTE,
    attribute,
    child,
    error_at,
    place,
    pose_of,
    remove_all,
    set_pose,
    set_text,
    switch_in,
    text_in,
    unused_name,
)
from simrig_description.model.frames import flatten, frame_pose, pose_frame
from simrig_description.reading.assets import resolve_files
from simrig_description.reading.documents import Document, Loading, read_document
from simrig_description.reading.uris import SEARCH_PATH_VARIABLES, is_remote

MOST_INCLUDES = 2000
DEEPEST_INCLUDE = 32
FALLBACK_MODELS = {"model://Roboy_with_camera_simplified": "model://roboy"}

_BASICS_ON_FUEL = re.compile(
    r"https://fuel\.[\w.]+/1\.0/OpenRobotics/models/(Sun|Ground Plane)/?", re.IGNORECASE
)


def convert(element: Element, document: Document, loading: Loading, chain: list[Path]) -> None:
    """Convert a model, light or actor of a document in place. `chain` led to the document."""
    for nested in element.findall("model"):
        convert(nested, document, loading, chain)
    own = [part for part in element if part.tag not in ("model", "include", "plugin")]
    for part in own:
        resolve_files(part, loading)
        for visual in part.iterfind("visual"):
            convert_look(visual, loading)
    for include in element.findall("include"):
        if (included := load_include(include, loading, [*chain, document.path])) is None:
            raise error_at(include, "a robot cannot include a model from the internet; download it")
        element.replace(include, included)
    if element.tag == "model":
        _settle_static(element, loading)
        mend_legacy(element, loading.report)
        flatten(element, document.version, loading.report)
        for link in element.iterfind("link"):
            _name_parts_apart(link)
        if name := element.attrib.pop("placement_frame", ""):
            _place_by(element, str(name), element)


def _settle_static(model: Element, loading: Loading) -> None:
    """A flat model is static or not as a whole. One that only wraps static models is."""
    static = [nested for nested in model.iterfind("model") if switch_in(nested, "static")]
    if not static or switch_in(model, "static"):
        return
    if len(static) == len(list(model.iterchildren("model", "link"))):
        set_text(model, "static", True)
        return
    for nested in static:
        loading.report.warn(
            nested,
            f"{attribute(nested)!r} is part of a model that is not static, and moves with it",
        )


def load_include(include: Element, loading: Loading, chain: list[Path]) -> Element | None:
    """Return the converted model, light or actor of an `<include>`, or None if it is remote."""
    uri = text_in(child(include, "uri"), ".")
    if on_fuel := _BASICS_ON_FUEL.fullmatch(unquote(uri)):
        local = f"model://{on_fuel[1].lower().replace(' ', '_')}"
        if loading.resolver.find(local, Path(place(include).path)):
            loading.report.note(include, f"{local} takes the place of {uri}, and needs no download")
            uri = local
    if is_remote(uri):
        return None
    loading.includes += 1
    if loading.includes > MOST_INCLUDES:
        raise error_at(include, f"more than {MOST_INCLUDES} includes")
    own = loading.resolver.find(uri, Path(place(include).path))
    try:
        document = read_document(own or _fallback_path(uri, include, loading), loading)
    except InputError as error:
        if error.place and not error.place.line:  # The whole file or folder is the wrong one.
            raise error_at(include, f"cannot include {error}") from None
        raise
    if any(os.path.samefile(document.path, path) for path in chain):
        loop = " -> ".join(str(path) for path in [*chain, document.path])
        raise error_at(include, f"a loop of includes: {loop}")
    if len(chain) > DEEPEST_INCLUDE:
        raise error_at(include, f"includes are nested more than {DEEPEST_INCLUDE} deep")
    element = document.element
    if element.tag == "world":
        raise error_at(include, f"{uri} is a world; only a model, light or actor can be included")
    convert(element, document, loading, chain)
    element.set("name", text_in(include, "name") or attribute(element))
    if own is None:
        element.set(FALLBACK_ATTRIBUTE, "true")
    if include.get("merge") in ("true", "1"):
        element.set("merge", "true")
    for tag in ("pose", "static"):
        if include.find(tag) is not None:
            remove_all(element, tag)
            element.insert(0, child(include, tag))
    if name := text_in(include, "placement_frame"):
        _place_by(element, name, include)
    element.extend(include.findall("plugin"))
    for other in include:
        if other.tag not in ("uri", "name", "placement_frame"):
            loading.report.warn(other, f"<{other.tag}> in an <include> is left out")
    return element


def _fallback_path(uri: str, include: Element, loading: Loading) -> Path:
    referrer = Path(place(include).path)
    fallback = FALLBACK_MODELS.get(uri.rstrip("/"))
    if fallback and (path := loading.resolver.find(fallback, referrer)):
        loading.report.note(include, f"{uri} is not here; {fallback} takes its place")
        return path
    raise error_at(
        child(include, "uri"),
        f"cannot find the included {uri!r}; put it beside this file, "
        f"or add the folder that holds it to {SEARCH_PATH_VARIABLES[0]}",
    )


def _place_by(model: Element, frame: str, asker: Element) -> None:
    """Take the model's pose as that of one of its frames."""
    base = pose_frame(model)
    pose = set_pose(model, pose_of(model) @ frame_pose(model, frame, asker).inverse())
    if base:
        pose.set("relative_to", base)


def _name_parts_apart(link: Element) -> None:
    """Harmonic refuses two visuals or collisions of one name, which Classic let pass."""
    taken: set[str] = set()
    for part in link.iterchildren("collision", "visual"):
        part.set("name", unused_name(part.get("name") or part.tag, taken))
        taken.add(attribute(part))
