"""Goals, and the navigator, which any kind of robot that drives over a floor may have."""

from dataclasses import dataclass, replace

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Site, Tools, Wait
from simrig_core import goals
from simrig_core.arguments import argument, optional
from simrig_core.errors import InputError
from simrig_core.names import in_namespace
from simrig_core.values import parse_angle, parse_number
from simrig_core.xml_reader import add_element
from simrig_core.yaml_reader import Value
from simrig_description.systems import add_python_system
from simrig_navigator import survey, vehicle
from simrig_navigator.vehicle import Vehicle

_FOR_RVIZ = (goals.GOAL_TOPIC, goals.PLAN_TOPIC)
"""The first robot has these with no namespace too, where RViz's tool and configs have them."""


def _goal(value: Value) -> tuple[float, ...]:
    if len(words := value.numerals()) not in (2, 3):
        raise value.error(f"goal must be x,y or x,y,yaw, not {','.join(words)!r:.60}")
    place = [parse_number(word, "each value of goal", value.place) for word in words[:2]]
    if max(map(abs, place)) > goals.FARTHEST:
        raise value.error(f"goal must be within {goals.FARTHEST:g} m of the origin")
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
    if driven:
        part = claiming_goals(part, namespace)
    if not (driven and keys.navigate and part.body and part.model is not None):
        if keys.goal:
            lack = "it has no drive, or is held" if keys.navigate else "navigate is false"
            raise InputError(f"{part.name} cannot go to a goal: {lack}")
        return part
    solids = site.folder / "solids.sdf"
    driven = driven._replace(solids=str(solids), first_goal=keys.goal or ())
    add_element(add_python_system(part.model, "simrig_navigator.system"), "vehicle", driven.text())
    parameters = {"model": part.name, "floor": float(floor), **goal_parameters(namespace)}
    node = Node("simrig_navigator", "navigator", parameters, namespace=namespace, side="sim")
    return replace(
        taking_goals(part, vehicle.KIND, namespace, floor=floor),
        nodes=(*part.nodes, node),
        surveys={**part.surveys, solids: survey.text, survey.index_file(solids): survey.index},
    )


def claiming_goals(part: Part, namespace: str) -> Part:
    """Keep the topics for it. Even if a node of the user's is to have them, no other robot may."""
    claims = {("ROS", in_namespace(namespace, name)) for name in _FOR_RVIZ}
    return replace(part, claims=part.claims | claims)


def goal_parameters(namespace: str) -> dict[str, list[str]]:
    """Return those of a node that has `GoalTopics`."""
    goal_topic, plan_topic = (in_namespace(namespace, name) for name in _FOR_RVIZ)
    return {"goal_topics": [goal_topic], "plan_topics": [plan_topic]}


def taking_goals(part: Part, system: str, namespace: str, **more: object) -> Part:
    """Return a part whose system of this kind takes goals. `more` is for the viewer's tool."""
    assert part.body
    offer = {
        "goal_topic": in_namespace(namespace, goals.GOAL_TOPIC),
        "plan_topic": in_namespace(namespace, goals.PLAN_TOPIC),
        "progress_topic": in_namespace(namespace, goals.PROGRESS_TOPIC),
        "cancel_service": in_namespace(namespace, goals.CANCEL_SERVICE),
    }
    return replace(
        part,
        body=part.body._replace(tools=part.body.tools | Tools(go_to=offer | more)),
        waits=(*part.waits, Wait("subscriber", offer["goal_topic"], "sim")),
        python_systems=(*part.python_systems, system),
        further_topics={in_namespace(namespace, name): f"/{name}" for name in _FOR_RVIZ},
        controls={**part.controls, "takes_goals": system},
    )
