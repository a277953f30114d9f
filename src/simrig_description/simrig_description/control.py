"""What a robot asks of ros2_control: its `<ros2_control>` tags, and its controllers' YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simrig_core.errors import Place
from simrig_core.names import in_namespace, ros_name
from simrig_core.xml_reader import Element
from simrig_core.yaml_reader import Value, read_yaml
from simrig_description.classic.settings import library_of
from simrig_description.elements import attribute, numbers, place, text_in
from simrig_description.model.kinematics import Mimic
from simrig_description.plugin_search import is_installed
from simrig_description.reading.uris import Resolver
from simrig_description.report import Report

LIBRARY = "gz_ros2_control-system"

_PARAMETERS = "ros__parameters"


@dataclass(frozen=True)
class Controller:
    """One controller that the YAML gives a type."""

    name: str
    type: str
    """As in `diff_drive_controller/DiffDriveController`."""
    parameters: Mapping[str, Value]
    """By their whole names, such as `linear.x.max_velocity`."""
    place: Place

    def text(self, name: str, default: str = "") -> str:
        """Return a parameter that is a word."""
        return self.parameters[name].text() if name in self.parameters else default

    def number(self, name: str, default: float) -> float:
        """Return a parameter that is a number. `.nan`, which means unset there, is the default."""
        is_unset = self.text(name, ".nan").lower() == ".nan"
        return default if is_unset else self.parameters[name].number()

    def switch(self, name: str, default: bool) -> bool:
        """Return a parameter that is true or false."""
        return self.parameters[name].switch() if name in self.parameters else default

    def words(self, name: str) -> list[str]:
        """Return a parameter that is a list of names."""
        given = self.parameters.get(name)
        return [item.text() for item in given.items()] if given else []


@dataclass(frozen=True)
class Control:
    """A robot's ros2_control set-up."""

    joints: Mapping[str, tuple[str, ...]]
    """Each joint of the tags, with its command interfaces."""
    initial_positions: Mapping[str, float]
    mimics: Mapping[str, Mimic]
    """Those that the tags give, as releases before Jazzy had it."""
    controllers: tuple[Controller, ...]
    namespace: str
    """The controllers', which is inside the robot's."""
    remappings: Mapping[str, str]
    """From one whole name to another."""
    is_native: bool
    """Whether gz_ros2_control is installed, and will load."""
    place: Place

    def topic(self, controller: Controller, name: str) -> str:
        """Return the whole name of a controller's own topic or action, such as `cmd_vel`."""
        whole = in_namespace(self.namespace, f"{ros_name(controller.name)}/{name}")
        private = self.remappings.get(f"~/{name}", whole)
        return self.remappings.get(whole, private)


def is_control_plugin(plugin: Element) -> bool:
    """Whether it runs ros2_control, for Harmonic, Ignition or Classic."""
    return bool(re.match("(gz|ign|gazebo)_ros2_control", library_of(plugin)))


def read_control(
    tags: Sequence[Element],
    plugins: Sequence[Element],
    namespace: str,
    report: Report,
    files: Sequence[Path] = (),
) -> Control | None:
    """Return the set-up, if there are tags. `files` are read after those that the plugins name."""
    if not tags:
        for plugin in plugins:
            problem = "the robot has no <ros2_control> tag, so nothing stands in for it"
            report.warn(plugin, f"plugin {plugin.get('filename')} is left out: {problem}")
        return None
    own = next(filter(None, (text_in(plugin, "ros/namespace") for plugin in plugins)), "")
    inner = _inside(namespace, own).strip("/")
    nodes: list[tuple[str, dict[str, Value]]] = []
    for file in (*_parameter_files(plugins, report), *files):
        nodes += _nodes(read_yaml(file, is_ros=True), "")
    manager = next(filter(None, (text_in(p, "controller_manager_name") for p in plugins)), "")
    joints = [joint for tag in tags for joint in tag.iterfind("joint")]
    return Control(
        joints={
            attribute(joint): tuple(map(attribute, joint.iterfind("command_interface")))
            for joint in joints
        },
        initial_positions={
            attribute(joint): numbers(text_in(value, "."), 1, value)[0]
            for joint in joints
            for value in joint.iterfind(
                "state_interface[@name='position']/param[@name='initial_value']"
            )
        },
        mimics=dict(_mimics(joints)),
        controllers=tuple(_controllers(nodes, manager or "controller_manager")),
        namespace=inner,
        remappings=dict(_remappings(plugins, namespace, inner)),
        is_native=any(library_of(each) == LIBRARY for each in plugins) and is_installed(LIBRARY),
        place=place((*plugins, *tags)[0]),
    )


def _inside(namespace: str, name: str) -> str:
    """Return a whole name, under the robot's namespace unless it is there already."""
    parts, prefix = [ros_name(p) for p in name.split("/") if p], namespace.split("/")
    return "/" + "/".join(filter(None, parts if parts[: len(prefix)] == prefix else prefix + parts))


def _parameter_files(plugins: Sequence[Element], report: Report) -> Iterator[Path]:
    for element in (each for plugin in plugins for each in plugin.iterfind("parameters")):
        uri = text_in(element, ".")
        if uri and (found := Resolver().find(uri, Path(place(element).path))):
            yield found
        else:
            report.warn(element, f"cannot find the controllers' file {uri!r}; give controllers:=")


def _nodes(value: Value, name: str) -> Iterator[tuple[str, dict[str, Value]]]:
    """Yield each node's name, less its namespace, and its parameters. It may be a wildcard."""
    for key, inner in value.mapping().items():
        if key == _PARAMETERS:
            yield name, dict(_flat(inner, ""))
        else:
            yield from _nodes(inner, key.rstrip("/").rpartition("/")[2])


def _flat(value: Value, prefix: str) -> Iterator[tuple[str, Value]]:
    for key, inner in value.mapping().items():
        if isinstance(inner.content, dict):
            yield from _flat(inner, f"{prefix}{key}.")
        elif not inner.is_null:
            yield prefix + key, inner


def _controllers(nodes: list[tuple[str, dict[str, Value]]], manager: str) -> Iterator[Controller]:
    def parameters(node: str) -> dict[str, Value]:
        sections = (given for name, given in nodes if name in (node, "*", "**"))
        return {key: value for section in sections for key, value in section.items()}

    # Since Jazzy, a controller's type may stand with its own parameters.
    types = {name: given["type"] for name, given in nodes if "type" in given and "*" not in name}
    for key, value in parameters(manager).items():
        if key.endswith(".type") and key.count(".") == 1:
            types[key.removesuffix(".type")] = value
    for name, kind in types.items():
        yield Controller(name, kind.text(), parameters(name), kind.place)


def _mimics(joints: Sequence[Element]) -> Iterator[tuple[str, Mimic]]:
    for joint in joints:
        if leader := text_in(joint, "param[@name='mimic']"):
            multiplier = numbers(text_in(joint, "param[@name='multiplier']", "1"), 1, joint)[0]
            yield attribute(joint), Mimic(leader, multiplier, 0.0)


def _remappings(plugins: Sequence[Element], robot: str, own: str) -> Iterator[tuple[str, str]]:
    def whole(name: str) -> str:
        return _inside(robot, name) if name.startswith("/") else in_namespace(own, name)

    for rule in (each for plugin in plugins for each in plugin.iterfind("ros/remapping")):
        old, _, new = text_in(rule, ".").partition(":=")
        if new and not new.startswith("~"):
            yield old if old.startswith("~") else whole(old), whole(new)
