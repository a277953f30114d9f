"""A world of any SDF version as one Harmonic file that needs no other."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.classic.gui import convert_gui
from simrig_description.classic.plugins import is_pose_holder, keep_or_report, report_missing
from simrig_description.elements import (
    FALLBACK_ATTRIBUTE,
    attribute,
    by_name,
    error_at,
    place,
    pose_of,
    remove,
    remove_all,
    set_pose,
    switch_in,
    text_in,
    unmarked_copy,
    unused_name,
)
from simrig_description.model.flattening import convert, load_include
from simrig_description.model.frames import frame_pose, pose_frame
from simrig_description.model.gazebo_check import check_with_gazebo
from simrig_description.reading.documents import SDF_VERSION, Document, Loading, read_document
from simrig_description.reading.uris import Resolver
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_description.scenery import Scenery

_MEMBERS = ("model", "light", "actor")
_CLASSIC_ONLY = ("population", "road", "audio")


@dataclass(frozen=True)
class Resident:
    """A flat model in a world, which may be run as a robot."""

    _model: Element

    @property
    def name(self) -> str:
        """Its name in the world."""
        return attribute(self._model)

    @property
    def is_stand_in(self) -> bool:
        """Whether it is our Roboy, in the place of one that the user lacks."""
        return bool(self._model.get(FALLBACK_ATTRIBUTE))

    @property
    def is_puppet(self) -> bool:
        """Whether Classic held it at its pose."""
        return self.is_stand_in or any(map(is_pose_holder, self._model.iterfind("plugin")))

    @property
    def is_robot(self) -> bool:
        """Whether it is a puppet, or is not static and has a sensor or a joint that moves."""
        has_parts = self._model.xpath("(link | joint)/sensor | joint[@type != 'fixed']")
        return self.is_puppet or (bool(has_parts) and not switch_in(self._model, "static"))

    def robot(self, namespace: str = "") -> Robot:
        """Return it as a robot."""
        return Robot(deepcopy(self._model), Report(), namespace)

    @property
    def place(self) -> Place:
        """Where its model was read."""
        return place(self._model)


@dataclass(frozen=True)
class LoadedWorld:
    """A converted world, and the robots that were taken out of it."""

    root: Element
    """The `<sdf>` element. Its paths are absolute."""
    residents: list[Resident]
    scenery: Scenery
    report: Report
    _source: Element

    def check(self) -> None:
        """Raise InputError if Gazebo would refuse the world, and report what it would ignore."""
        world = deepcopy(self._source)
        # These need the internet, or may name a robot that has been taken out.
        for tag in ("include", "frame", "joint"):
            remove_all(world, tag)
        check_with_gazebo(world, self.report)


def load_world(
    path: Path,
    search_paths: Sequence[Path] = (),
    is_wanted: Callable[[Resident], bool] = lambda each: each.is_puppet,
) -> LoadedWorld:
    """Read a world file, and take out its robots: by default, those that Classic held."""
    loading = Loading(Resolver(search_paths))
    return world_of(read_document(path, loading), loading, is_wanted)


def world_of(
    document: Document, loading: Loading, is_wanted: Callable[[Resident], bool]
) -> LoadedWorld:
    """Convert a document's world, and take out the models that are wanted as robots."""
    world, report = document.element, loading.report
    if world.tag != "world":
        raise InputError(f"not a world, but a {world.tag}", Place(document.path))
    for member in list(world.iterchildren("include", *_MEMBERS)):
        _convert_member(member, document, loading)
    _name_members_apart(world, report)
    _resolve_poses(world, document)
    _convert_settings(world, report)
    residents, scenery = [], Scenery()
    for model in world.findall("model"):
        if is_wanted(resident := Resident(model)):
            residents.append(resident)
            remove(model)
        else:
            scenery.add(model, report)
    root = etree.Element("sdf", version=SDF_VERSION)
    root.append(unmarked_copy(world))
    return LoadedWorld(root, residents, scenery, report, world)


def _convert_member(member: Element, document: Document, loading: Loading) -> None:
    if member.tag == "include":
        if (included := load_include(member, loading, [document.path])) is not None:
            included.attrib.pop("merge", "")
            document.element.replace(member, included)
        return
    try:
        convert(member, document, loading, [])
    except InputError as error:
        if member.tag != "actor":
            raise
        # Classic came with the skins and animations that its actors name.
        loading.report.warn(
            member, f"the actor {member.get('name')!r} is left out: {error.problem}"
        )
        remove(member)


def _name_members_apart(world: Element, report: Report) -> None:
    taken: set[str] = set()
    for member in world.iterchildren(*_MEMBERS):
        name = unused_name(attribute(member), taken)
        if name != attribute(member):
            report.note(member, f"a second {attribute(member)!r} in the world; it is now {name!r}")
        member.set("name", name)
        taken.add(name)


def _resolve_poses(world: Element, document: Document) -> None:
    """Pose every model, light and actor in the world's own frame."""
    named = by_name(world, "frame") | by_name(world, "model")

    def world_pose(element: Element, chain: tuple[Element, ...]) -> Transform:
        if element in chain:
            raise error_at(element, f"a loop of poses: {' -> '.join(map(attribute, chain))}")
        name, _, part = (pose_frame(element) or element.get("attached_to", "")).partition("::")
        if name in ("", "world") or (name not in named and document.version < (1, 7)):
            return pose_of(element)
        if name not in named:
            raise error_at(element, f"the world has no frame or model named {name!r}")
        base = world_pose(named[name], (*chain, element))
        if part:
            base @= frame_pose(named[name], part, element)
        return base @ pose_of(element)

    poses = {member: world_pose(member, ()) for member in world.iterchildren(*_MEMBERS)}
    # A world that Classic saved keeps the places of moved models in its <state>.
    for saved in world.iterfind("state/*[pose]"):
        for member in poses:
            if member.tag == saved.tag and member.get("name") == saved.get("name"):
                poses[member] = pose_of(saved)
    for member, pose in poses.items():
        set_pose(member, pose)


def _convert_settings(world: Element, report: Report) -> None:
    for state in world.findall("state"):
        report.note(state, "the saved <state> places the models; its times and speeds are left out")
        for scale in state.iterfind("model/scale"):
            if any(word.strip("0.") != "1" for word in text_in(scale, ".").split()):
                report.warn(scale, "a model's saved <scale> is left out; resize its shapes")
        remove(state)
    for tag in ("gravity", "magnetic_field"):  # Before SDF 1.6 these were part of the physics.
        if (setting := world.find(f"physics/{tag}")) is not None and world.find(tag) is None:
            world.append(setting)
        remove_all(world, f"physics/{tag}")
    for element in list(world.iterchildren(*_CLASSIC_ONLY)):
        report.warn(element, f"Harmonic has no <{element.tag}>; left out")
        remove(element)
    for plugin in world.findall("plugin"):
        if keep_or_report(plugin, report):
            report_missing(plugin, report)
    for gui in world.iterfind("gui"):
        convert_gui(gui, report)
