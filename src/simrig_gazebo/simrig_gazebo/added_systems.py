"""Python systems of the whole world, which are loaded when they are first needed."""

from collections.abc import Callable

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import run_file


def connect_to_system(
    world: str,
    name: str,
    module: str,
    on_message: Callable[[Message], None],
    patience: float,
    settings: str = "",
) -> NodeEnd:
    """Return the channel to a system, once it is there. `patience` is in wall-clock seconds."""
    if (socket := run_file(name, ".sock")) and not socket.exists():
        plugin = {
            "filename": "gz-sim-python-system-loader-system",
            "name": "gz::sim::systems::PythonSystemLoader",
            "innerxml": f"<module_name>{module}</module_name>{settings}",
        }
        request = message_type("EntityPlugin_V", "entity_plugin_v")(plugins=[plugin])
        Requests().order(f"/world/{world}/entity/system/add", request, patience)
    channel = NodeEnd(name)
    channel.connect(on_message)
    if not channel.connected.wait(patience):
        channel.give_up()
        raise SimrigError(f"Gazebo did not load {name} within {patience:g} s")
    return channel
