"""Gazebo's own Buoyancy system, which must lift exactly the vehicles that ask for it."""

from collections.abc import Sequence

from simrig_bringup.world import World
from simrig_composer.assembly import HULL_LINK
from simrig_composer.sdf.water import stock_buoyancy_system
from simrig_composer.vehicle import Vehicle
from simrig_core.errors import InputError
from simrig_core.xml_reader import add_element


def set_stock_buoyancy(world: World, vehicles: Sequence[Vehicle]) -> None:
    """Make or narrow the world's system. Call this before the vehicles are in the world."""
    names = {vehicle.name for vehicle in vehicles}
    densities = {v.name: v.hull.density for v in vehicles if v.hull and v.config.stock_buoyancy}
    if len(set(densities.values())) > 1:
        listed = ", ".join(f"{name} {density:g}" for name, density in densities.items())
        raise InputError(f"with `hydrostatics: gazebo` the world has one fluid_density: {listed}")
    plugins = world.element.findall("plugin")
    plugin = next((p for p in plugins if p.get("name", "").endswith("::Buoyancy")), None)
    if plugin is None:
        if densities:
            world.element.append(stock_buoyancy_system(densities, max(densities.values())))
        return
    # With no list, the system lifts every link in the world.
    enabled = [(e.text or "").strip() for e in plugin.iterfind("enable")] or _model_names(world)
    kept = [scope for scope in enabled if scope.split("::")[0] not in names]
    for element in plugin.findall("enable"):
        plugin.remove(element)
    for scope in (*kept, *(f"{name}::{HULL_LINK}" for name in densities)):
        add_element(plugin, "enable", scope)
    if plugin.find("enable") is None:
        world.element.remove(plugin)


def _model_names(world: World) -> list[str]:
    """Return the names of the world's models. An unnamed include goes by its folder's name."""
    included = [
        include.findtext("name") or include.findtext("uri", "").strip().rstrip("/").split("/")[-1]
        for include in world.element.iterfind("include")
    ]
    return [*(model.get("name", "") for model in world.element.iterfind("model")), *included]
