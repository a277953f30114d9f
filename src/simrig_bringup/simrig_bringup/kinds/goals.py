"""The navigator, which any kind of robot that drives over a floor may have."""

from dataclasses import dataclass, replace

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Site, Tools, Wait
from simrig_core.arguments import argument, optional
from simrig_core.errors import InputError
from simrig_core.names import in_namespace
from simrig_core.values import parse_angle, parse_number
from simrig_core.xml_reader import add_element
from simrig_core.yaml_reader import Value
from simrig_description.systems import add_python_system
from simrig_navigator import survey, vehicle
from simrig_navigator.vehicle import Vehicle

_FOR_RVIZ = (vehicle.GOAL_TOPIC, vehicle.PLAN_TOPIC)
"""The first robot has these with no namespace too, where RViz's tool and configs have them."""


def _goal(value: Value) -> tuple[float, ...]:
    if len(words := value.numerals()) not in (2, 3):
        raise value.error(f"goal must be x,y or x,y,yaw, not {','.join(words)!r:.60}")
    place = [parse_number(word, "each value of goal", value.place) for word in words[:2]]
    if max(map(abs, place)) > vehicle.FARTHEST:
        raise value.error(f"goal must be within {vehicle.FARTHEST:g} m of the origin")
    return (*place, *(parse_angle(word, "the yaw of goal", value.place) for word in words[2:]))


@dataclass(frozen=True)
class GoalKeys:
    """The arguments of a kind that takes goals."""

    goal: tuple[float, ...] | None = optional(_goal, "x,y or x,y,yaw: where it goes at the start")
    navigate: bool = argument(
        "true", Value.switch, "false leaves goal_pose to a node of your own", is_shared=True
    )


def with_navigator(
    part: Part, keys: GoalKeys, site: Site, driven: Vehicle | None, namespace: str, floor: float
) -> Part:
    """Return the part with a navigator, whose topics are in the namespace, if it can be driven."""
    goal_topic, plan_topic = (in_namespace(namespace, name) for name in _FOR_RVIZ)
    if driven:  # Even if a node of the user's is to have it, another robot must not.
        part = replace(part, claims=part.claims | {("ROS", goal_topic), ("ROS", plan_topic)})
    if not (driven and keys.navigate and part.body and part.model is not None):
        if keys.goal:
            lack = "it has no drive, or is held" if keys.navigate else "navigate is false"
            raise InputError(f"{part.name} cannot go to a goal: {lack}")
        return part
    solids = site.folder / "solids.sdf"
    driven = driven._replace(solids=str(solids), first_goal=keys.goal or ())
    add_element(add_python_system(part.model, "simrig_navigator.system"), "vehicle", driven.text())
    offer = {
        "goal_topic": goal_topic,
        "plan_topic": plan_topic,
        "progress_topic": in_namespace(namespace, vehicle.PROGRESS_TOPIC),
        "cancel_service": in_namespace(namespace, vehicle.CANCEL_SERVICE),
        "floor": floor,
    }
    parameters = {
        "model": part.name,
        "floor": float(floor),
        "goal_topics": [goal_topic],
        "plan_topics": [plan_topic],
    }
    node = Node("simrig_navigator", "navigator", parameters, namespace=namespace, side="sim")
    return replace(
        part,
        body=part.body._replace(tools=part.body.tools | Tools(go_to=offer)),
        nodes=(*part.nodes, node),
        waits=(*part.waits, Wait("subscriber", goal_topic, "sim")),
        python_systems=(*part.python_systems, vehicle.KIND),
        surveys={**part.surveys, solids: survey.text, survey.index_file(solids): survey.index},
        further_topics={in_namespace(namespace, name): f"/{name}" for name in _FOR_RVIZ},
        controls={**part.controls, "takes_goals": True},
    )
