"""What a world file brings along, in any kind of scenario: its sensors and its Classic puppets."""

from simrig_bringup.plan import Plan
from simrig_bringup.scenarios import camera
from simrig_bringup.scenarios.puppet import HOLDING_ARGUMENTS, add_puppet, connect_sensors
from simrig_core.errors import Place
from simrig_core.names import ros_name
from simrig_core.yaml_reader import Value


def add_world_parts(plan: Plan) -> None:
    """Bridge the world's own sensors, and hold the puppets that the planner has not taken."""
    world = plan.world
    defaults = {
        argument.name: Value(argument.default, Place("arguments"), argument.name)
        for argument in (*HOLDING_ARGUMENTS, *camera.ARGUMENTS)
    }
    plan.settings = {**defaults, **plan.settings}
    for resident in world.residents:
        robot = resident.robot(ros_name(resident.name))
        robot.report.show()
        add_puppet(plan, robot, hold=True)
    connect_sensors(plan, world.scenery)
    if world.scenery.frames:
        parameters = {"robot_description": world.scenery.urdf()}
        plan.add_node("simrig_gazebo", "state_publisher", parameters, namespace="scenery")
    if world.element.find(".//sensor[@type='navsat']") is not None:
        world.require_geodetic_origin()
