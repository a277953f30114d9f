"""Assemble: the parts go into one world, and then comes what depends on the whole of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Part
from simrig_bringup.phases.contacts import serve_contacts
from simrig_bringup.phases.read import Setup
from simrig_bringup.phases.rendering import adjust_cameras, connect_cameras, shutter
from simrig_bringup.phases.sea import with_sea
from simrig_bringup.phases.sensors import Sensor, prepare_sensors, unseeded_noise
from simrig_bringup.phases.water import float_own_hulls, set_stock_buoyancy
from simrig_core.files import write_file
from simrig_description.classic.rays import tell_robots_apart
from simrig_description.grounding import mask_static_models
from simrig_description.model.overlap import overlapping
from simrig_description.world_draft import World


@dataclass(frozen=True)
class Assembly:
    """The finished world, and all the parts of the run."""

    world: World
    parts: tuple[Part, ...]
    sensors: tuple[Sensor, ...]

    @property
    def bodies(self) -> dict[str, Body]:
        """The robots, by their models' names."""
        return {part.name: part.body for part in self.parts if part.body}

    @property
    def sea(self) -> Mapping[str, object]:
        """As for a Part. It is empty for a world with no water."""
        return next((part.sea for part in self.parts if part.sea), {})


def assemble(setup: Setup, parts: Sequence[Part], run_dir: Path) -> Assembly:
    """Return the whole. Nothing is put in the world after this."""
    options, world = setup.options, World(setup.world.root)
    parts = _with_further_topics(parts)
    adjust_cameras(world.element, setup.cameras)
    for part in parts:
        if part.model is not None:
            adjust_cameras(world.add_model(part.model), part.camera_options)
        for hidden in part.hidden_models:
            world.add_model(hidden)
        for system in part.stock_systems:
            world.require_system(system)
        if part.geodetic_origin:
            world.require_geodetic_origin(part.geodetic_origin)
    if world.element.find(".//sensor[@type='navsat']") is not None:
        world.require_geodetic_origin()
    if options.real_time_factor is not None:
        world.set_real_time_factor(options.real_time_factor)
    for switch in () if options.shadows else world.element.iterfind(".//light/cast_shadows"):
        switch.text = "false"
    mask_static_models(world.element)
    tell_robots_apart(world.element)
    set_stock_buoyancy(world.element, parts)
    _survey(setup, parts)
    sensors = tuple(prepare_sensors(world, parts, options))
    remarks = _overlaps(parts) + unseeded_noise(world.element, options)
    parts = with_sea(setup, world, parts, run_dir)
    parts = serve_contacts(world, float_own_hulls(world, parts), sensors)
    parts = (*connect_cameras(parts, sensors), Part(remarks=remarks))
    if (model := shutter(world.element)) is not None:
        world.add_model(model)
    return Assembly(world, parts, sensors)


def _with_further_topics(parts: Sequence[Part]) -> list[Part]:
    """Give the parts those of their further names that nothing else has."""
    taken = {topic for part in parts for _, topic in part.claims}
    taken |= {entry.ros_topic for part in parts for entry in part.bridge}
    taken |= {t for part in parts for c in part.cameras for t in (c.image_topic, c.info_topic)}
    result = []
    for part in parts:
        free = {k: t for k, t in part.further_topics.items() if t not in taken}
        taken |= set(free.values())
        bridge = [
            entry._replace(ros_topic=free[entry.ros_topic], lazy=entry.to_ros)
            for entry in part.bridge
            if entry.ros_topic in free
        ]
        cameras = [
            replace(
                each,
                name="",
                image_topic=free[each.image_topic],
                info_topic=info,
                depth_info_topic="",
            )
            for each in part.cameras
            if each.image_topic in free and (info := free.get(each.info_topic))
        ]
        nodes = tuple(_serving_further(node, free) for node in part.nodes)
        result.append(
            replace(
                part, nodes=nodes, bridge=(*part.bridge, *bridge), cameras=(*part.cameras, *cameras)
            )
        )
    return result


def _serving_further(node: Node, further: Mapping[str, str]) -> Node:
    """Add the further names to those of a node's parameters that list topics."""
    longer = {
        name: [*topics, *(further[topic] for topic in topics if topic in further)]
        for name, topics in node.parameters.items()
        if name.endswith("_topics") and isinstance(topics, list)
    }
    return replace(node, parameters={**node.parameters, **longer})


def _survey(setup: Setup, parts: Sequence[Part]) -> None:
    if surveys := {path: survey for part in parts for path, survey in part.surveys.items()}:
        solids = World(setup.world.root)
        for part in parts:
            if part.shapes is not None:
                solids.add_model(part.shapes)
        for path, survey in surveys.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, survey(solids.element))


def _overlaps(parts: Sequence[Part]) -> str:
    robots = {part.name: part for part in parts if part.body}
    shapes = [part.shapes for part in robots.values() if part.shapes is not None]
    return "".join(
        f"warning: {robots[name].place}: {name} starts inside {other}; give one another pose\n"
        for other, name in (overlapping(shapes) if len(shapes) > 1 else ())
    )
