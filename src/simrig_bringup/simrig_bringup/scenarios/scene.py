"""The scene that RViz and the browser viewer draw."""

from simrig_bringup.plan import Plan


def add_scene(plan: Plan) -> None:
    """Publish the world on `/scene`. Call this once every robot is in the plan."""
    robots = plan.viewer["robots"]
    parameters = {
        "world": plan.world.name,
        "robots": [robot["name"] for robot in robots],
        "description_topics": [robot["description_topic"] for robot in robots],
        "frame_prefixes": [robot["frame_prefix"] for robot in robots],
    }
    plan.add_node("simrig_gazebo", "scene_publisher", parameters)
    if background := plan.world.element.findtext("scene/background"):
        plan.viewer["background"] = background
