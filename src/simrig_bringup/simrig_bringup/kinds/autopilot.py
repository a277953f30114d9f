"""A boat's autopilot, and the mission that it starts on."""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path

from simrig_bringup.kinds.goals import GoalKeys, claiming_goals, goal_parameters, taking_goals
from simrig_bringup.parts import Part, Site
from simrig_composer.vehicle import Vehicle
from simrig_core.arguments import optional, user_path
from simrig_core.errors import InputError
from simrig_core.xml_reader import Element, add_element
from simrig_core.yaml_reader import Value
from simrig_description.elements import number_in
from simrig_description.systems import add_python_system
from simrig_marine.autopilot import KIND, MODULE
from simrig_marine.missions.earth import Origin
from simrig_marine.missions.reading import read_mission
from simrig_marine.waypoints import FASTEST, Waypoint


def _speed(value: Value) -> float:
    if (speed := value.number(above=0)) > FASTEST:
        raise value.error(f"speed must be at most {FASTEST:g} m/s, not {speed:g}")
    return speed


@dataclass(frozen=True)
class AutopilotKeys(GoalKeys):
    """Its arguments."""

    mission: Path | None = optional(
        user_path, "waypoints to start on: a CSV file, or a QGroundControl .plan"
    )
    speed: float | None = optional(
        _speed,
        "the autopilot's m/s over the ground (default: 1; 0.5 for a submersible)",
        is_shared=True,
    )


def with_autopilot(part: Part, keys: AutopilotKeys, vehicle: Vehicle, site: Site) -> Part:
    """Return a composed vehicle's part with an autopilot, if it can have one."""
    name, origin = vehicle.name, _origin_of(site.world)
    lacks = {
        "navigate is false": not keys.navigate,
        "it has no propeller": not vehicle.thrusters,
        "that needs a hull, and simrig's hydrostatics": not vehicle.has_own_system,
    }
    if keys.goal and keys.mission:
        raise InputError(f"give {name} a goal or a mission, not both")
    part = claiming_goals(part, name) if vehicle.thrusters else part
    if lack := next((reason for reason, holds in lacks.items() if holds), ""):
        if keys.goal or keys.mission:
            raise InputError(f"{name} cannot go to a goal: {lack}")
        return part
    waypoints, remarks = read_mission(keys.mission, origin) if keys.mission else ((), ())
    if keys.goal:
        x, y, *yaw = keys.goal
        waypoints = (Waypoint(x, y, yaw=yaw[0] if yaw else None),)
    assert part.model is not None
    settings = add_python_system(part.model, MODULE)
    add_element(
        settings, "speed", keys.speed or (1.0 if vehicle.hull and vehicle.hull.rest else 0.5)
    )
    add_element(settings, "mission", json.dumps(waypoints))
    (driver,) = part.nodes
    parameters = {**driver.parameters, "autopilot": name, **goal_parameters(name)}
    part = replace(
        part,
        nodes=(replace(driver, parameters=parameters),),
        controls={**part.controls, "origin": origin},
        remarks="".join(f"warning: {remark}\n" for remark in remarks),
    )
    return taking_goals(part, KIND, name, floor=0.0, holds_station=True)


def _origin_of(world: Element) -> Origin | None:
    if (place := world.find("spherical_coordinates")) is None:
        return None
    tags = ("latitude_deg", "longitude_deg", "elevation", "heading_deg")
    latitude, longitude, elevation, heading = (number_in(place, tag, 0.0) for tag in tags)
    return Origin(latitude, longitude, elevation, math.radians(heading))
