"""Gazebo's own Buoyancy system, which must lift exactly the vessels that ask for it."""

from collections.abc import Sequence

from simrig_bringup.parts import Part
from simrig_core.errors import InputError
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import remove_all, text_in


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


def _model_names(world: Element) -> list[str]:
    """Return the names of the world's models. An unnamed include goes by its folder's name."""
    included = [
        text_in(include, "name") or text_in(include, "uri").rstrip("/").split("/")[-1]
        for include in world.iterfind("include")
    ]
    return [*(model.get("name", "") for model in world.iterfind("model")), *included]
