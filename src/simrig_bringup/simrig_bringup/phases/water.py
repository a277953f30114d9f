"""Gazebo's own Buoyancy system: it lifts the vessels that ask for it, and simrig's the rest."""

from collections.abc import Container, Iterator, Sequence

from simrig_bringup.parts import Part
from simrig_bringup.phases.world_systems import add_world_system
from simrig_core.errors import InputError
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import (
    attribute,
    number_in,
    pose_of,
    remove_all,
    switch_in,
    text_in,
)
from simrig_description.model.volumes import solid_numbers
from simrig_description.systems import set_priority
from simrig_description.world_draft import World


def set_stock_buoyancy(world: Element, parts: Sequence[Part]) -> None:
    """Make or narrow the system of a world that has all its models."""
    if not (vessels := {part.name for part in parts if part.is_vessel}):
        return
    from simrig_composer.sdf.water import stock_buoyancy_system  # Only a boat needs the composer.

    lifted = {part.name: part.buoyancy for part in parts if part.buoyancy}
    densities = {name: density for name, (_, density) in lifted.items()}
    if len(set(densities.values())) > 1:
        listed = ", ".join(f"{name} {density:g}" for name, density in densities.items())
        raise InputError(f"with `hydrostatics: gazebo` the world has one fluid_density: {listed}")
    plugins = world.findall("plugin")
    plugin = next((p for p in plugins if p.get("name", "").endswith("::Buoyancy")), None)
    if plugin is None:
        if densities:
            world.append(stock_buoyancy_system(densities, max(densities.values())))
        return
    # With no list, the system lifts every link in the world.
    enabled = [text_in(each, ".") for each in plugin.iterfind("enable")] or _model_names(world)
    kept = [scope for scope in enabled if scope.split("::")[0] not in vessels]
    remove_all(plugin, "enable")
    for scope in (*kept, *(f"{name}::{link}" for name, (link, _) in lifted.items())):
        add_element(plugin, "enable", scope)
    if plugin.find("enable") is None:
        world.remove(plugin)


def float_own_hulls(world: World, parts: Sequence[Part]) -> list[Part]:
    """Take over the links that the stock system would lift. Return the parts with that system."""
    parts, stock = list(parts), world.system("Buoyancy")
    vessels = {part.name for part in parts if part.is_vessel}
    if stock is None or not (links := list(_lifted_links(world.element, stock, vessels))):
        return parts
    from simrig_marine.fluid import KIND, MODULE  # numpy is slow to load.

    remove_all(stock, "{*}system_priority")
    set_priority(stock, -1)
    settings, remarks = add_world_system(world, parts, MODULE, KIND), ""
    density = number_in(stock, "graded_buoyancy/default_density", 1000.0)
    add_element(settings, "density", number_in(stock, "uniform_fluid_density", density))
    if stock.find("uniform_fluid_density") is None:
        changes = stock.iterfind("graded_buoyancy/density_change")
        layers = {number_in(e, "above_depth", 0.0): number_in(e, "density", 0.0) for e in changes}
        for layer in sorted(layers.items()):
            add_element(settings, "layer", layer)
    for model, link in links:
        solids = add_element(settings, "float", model=model, link=attribute(link))
        for shape in link.iterfind("collision/geometry/*"):
            pose = pose_of(next(shape.iterancestors("collision")))
            if solid := solid_numbers(shape):
                add_element(solids, *solid, pose=(*pose.position, *pose.rpy))
            else:
                remarks += (
                    f"warning: a <{shape.tag}> of {model} has no volume that could float it\n"
                )
    return [*parts, Part(remarks=remarks)]


def _lifted_links(
    world: Element, stock: Element, vessels: Container[str]
) -> Iterator[tuple[str, Element]]:
    """Yield each with its model's name."""
    enabled = {text_in(each, ".") for each in stock.iterfind("enable")}
    for model in world.iterfind("model"):
        if (name := attribute(model)) in vessels or switch_in(model, "static"):
            continue
        # A nested model's links have been moved up: `boat::hull::keel` is `boat::hull_keel`.
        scopes = {
            each.partition("::")[2].replace("::", "_")
            for each in enabled
            if each.partition("::")[0] == name
        }
        links = [attribute(link) for link in model.iterfind("link")]
        prefixes = tuple(f"{scope}_" for scope in scopes if scope not in links)
        for link in model.iterfind("link[collision]"):
            own = attribute(link)
            if not enabled or scopes & {"", own} or own.startswith(prefixes):
                yield name, link


def _model_names(world: Element) -> list[str]:
    """Return the names of the world's models. An unnamed include goes by its folder's name."""
    included = [
        text_in(include, "name") or text_in(include, "uri").rstrip("/").split("/")[-1]
        for include in world.iterfind("include")
    ]
    return [*(model.get("name", "") for model in world.iterfind("model")), *included]
