"""The sea of a world that has water: its system, its node, and what cannot feel it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Wait
from simrig_bringup.phases.read import Setup
from simrig_bringup.phases.world_systems import add_world_system
from simrig_core.files import write_file
from simrig_core.xml_reader import Element, add_element, parse_xml
from simrig_description.elements import (
    attribute,
    number_in,
    numbers,
    pose_of,
    select,
    set_pose,
    set_text,
    text_in,
)
from simrig_description.world_draft import World
from simrig_marine.sea import KIND, MODULE, SET_SERVICE, STATE_TOPIC
from simrig_marine.sea.weather import Weather, read_changes

_WATER = "model/link/visual[geometry/plane and normalize-space(visibility_flags) = '2']"
"""What a world shows as the water's surface."""
_FLOATED = "model/plugin[starts-with(normalize-space(module_name), 'simrig_marine.')]"
_STOCK_DRAG = "model/plugin[contains(@name, '::systems::Hydrodynamics')]"
_WAVES = """
<model><static>true</static><link name="link"><visual name="water">
  <transparency>1</transparency><!-- To all but its shader. -->
  <cast_shadows>false</cast_shadows>
  <visibility_flags>2</visibility_flags>
  <plugin filename="gz-sim-shader-param-system" name="gz::sim::systems::ShaderParam">
    <shader language="glsl"/>
    <param><shader>vertex</shader><name>viewproj_matrix</name></param>
    <param><shader>vertex</shader><name>world_matrix</name></param>
    <param><shader>vertex</shader><name>camera_position</name></param>
    <param><shader>vertex</shader><name>seconds</name><value>TIME</value></param>
  </plugin>
</visual></link></model>
"""


def needs_own_system(name: str) -> str:
    """Return the rest of a sentence, on something that Gazebo's stock systems do not do."""
    return f"needs simrig's hydrostatics; {name} has `hydrostatics: gazebo`, or no hull"


def with_sea(setup: Setup, world: World, parts: Sequence[Part], run_dir: Path) -> list[Part]:
    """Return the parts with the sea's, if there is water. The world has all its models."""
    parts, water, seed = list(parts), select(world.element, _WATER), setup.sea_seed
    drags = select(world.element, _STOCK_DRAG)
    has_hulls = world.system("Buoyancy") is not None or select(world.element, _FLOATED)
    if not (water or drags or has_hulls):
        dry = dict.fromkeys(setup.weather._fields, "needs water, and this world has none")
        read_changes(setup.weather_arguments, dry)
        return parts
    refusals = _refusals(world, parts)
    read_changes(setup.weather_arguments, refusals)
    settings = add_world_system(world, parts, MODULE, KIND)
    add_element(settings, "weather", json.dumps(setup.weather.plain()))
    add_element(settings, "seed", seed)
    for index, plugin in enumerate(drags):
        # Without one they would all share a topic, and the water moves otherwise at each.
        set_text(plugin, "namespace", space := text_in(plugin, "namespace", f"simrig_{index}"))
        add_element(
            settings,
            "drag",
            numbers(text_in(plugin, "default_current", "0 0 0"), 3, plugin),
            model=attribute(next(plugin.iterancestors("model"))),
            link=text_in(plugin, "link_name"),
            topic=f"/model/{space.strip('/').replace(' ', '_')}/ocean_current",
        )
    looks = _looks(water)
    if water and setup.weather_arguments.keys() & {"waves", "sea_state", "swell"}:
        world.add_model(_waves_model(setup.weather, seed, looks, run_dir / "sea"))
        for visual in water:
            set_text(visual, "visibility_flags", 0)
    host = attribute(next(settings.iterancestors("model")))
    parameters = {"model": host, "seed": seed, "refusals": json.dumps(refusals)}
    offer = {
        "seed": seed,
        "refusals": refusals,
        "state_topic": STATE_TOPIC,
        "set_service": SET_SERVICE,
        **looks,
    }
    part = Part(
        nodes=(Node("simrig_marine", "sea", parameters, side="sim"),),
        waits=(Wait("message", STATE_TOPIC, "sim"),),
        sea=offer,
    )
    return [*parts, part]


def _refusals(world: World, parts: Sequence[Part]) -> dict[str, str]:
    """Return why the run can have no wind, or no waves, by the fields of a Weather."""
    vessels = [part for part in parts if part.is_vessel]
    for part in vessels:
        if "vessel" not in part.python_systems:
            return dict.fromkeys(("wind", "gusts", "waves", "swell"), needs_own_system(part.name))
    stock = world.system("Buoyancy")
    changes = () if stock is None else stock.findall("graded_buoyancy/density_change")
    levels = [number_in(change, "above_depth", 0.0) for change in changes]
    if levels and 0 not in levels:
        problem = f"needs the water's surface at z = 0; this world's is at {max(levels):g}"
        return dict.fromkeys(("waves", "swell"), problem)
    return {}


def _looks(water: Sequence[Element]) -> dict[str, Any]:
    """Return the links that waves take the place of, and the first one's place and colour."""
    if not water:
        return {"links": []}
    visual, holders = water[0], [select(each, "../.. | ..") for each in water]
    model, link = holders[0]
    colour = [float(word) for word in text_in(visual, "material/diffuse", "0 0.3 0.5").split()]
    return {
        "links": sorted({tuple(map(attribute, pair)) for pair in holders}),
        "centre": (pose_of(model) @ pose_of(link) @ pose_of(visual)).position[:2],
        "size": numbers(text_in(visual, "geometry/plane/size", "1 1"), 2, visual),
        "colour": [*colour[:3], 1 - number_in(visual, "transparency", 0.0)],
    }


def _waves_model(weather: Weather, seed: int, water: dict[str, Any], folder: Path) -> Element:
    """Return what Gazebo renders in the place of the flat water."""
    from simrig_marine.sea import looks  # numpy is slow to load.

    folder.mkdir(exist_ok=True)
    for name, text in looks.files(seed, water["centre"], water["size"], water["colour"]).items():
        write_file(folder / name, text)
    model = parse_xml(_WAVES, "the waves")
    model.set("name", looks.MODEL)
    set_pose(model, looks.pose_for((weather.waves, weather.swell)))
    set_text(model, "link/visual/geometry/mesh/uri", f"file://{folder / looks.MESH}")
    set_text(model, "link/visual/plugin/shader/vertex", str(folder / looks.VERTEX_SHADER))
    set_text(model, "link/visual/plugin/shader/fragment", str(folder / looks.FRAGMENT_SHADER))
    return model
