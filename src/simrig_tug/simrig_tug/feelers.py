"""Contact sensing after a reset, which silences all the contact sensors in Gazebo Harmonic's world.

Its Contact system finds only sensors that are new, and a reset restarts it among old ones. Those of
a model that is added afterwards do work. The feelers are such a model: an invisible copy of a tug's
bodies, welded to them. The next reset removes it.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path
from typing import Any

from lxml import etree

from simrig_core.transforms import Transform
from simrig_core.xml_reader import xml_text
from simrig_description.elements import set_pose
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_tug.layout import Layout
from simrig_tug.model import feelers_model
from simrig_tug.names import Names

_PATIENCE = 30.0
"""Wall-clock seconds."""


class Feelers:
    """Adds the model from a thread, since Gazebo may take its time to answer."""

    def __init__(self, world: str, layout: Layout, names: Names, meshes: Path) -> None:
        self._world, self._layout, self._names = f"/world/{world}", layout, names
        self._model = feelers_model(layout, names, meshes)
        self._requests = Requests()
        self._thread = ThreadPoolExecutor(1)
        self._adding: Future[None] | None = None
        self._tug_with_mounts: int | None = None

    def add(self, pose: Transform) -> None:
        """Start adding them to a tug that stands at this pose, with its carts in line."""
        self._adding = self._thread.submit(self._add, pose)

    def are_pending(self) -> bool:
        """Return whether Gazebo has yet to answer. Raises SimrigError if it has refused."""
        if self._adding and self._adding.done():
            adding, self._adding = self._adding, None
            adding.result()
        return self._adding is not None

    def close(self) -> None:
        """Give up what has not begun."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _add(self, pose: Transform) -> None:
        scene = self._requests.ask(f"{self._world}/scene/info", message_type("Scene"), _PATIENCE)
        entities = {model.name: model.id for model in scene.model}
        if (tug := entities.get(self._names.model)) is None:
            return
        if tug != self._tug_with_mounts:
            self._order("entity/system/add", self._mounts(tug))
            self._tug_with_mounts = tug
        document = etree.Element("sdf", version="1.11")
        document.append(model := deepcopy(self._model))
        set_pose(model, pose)
        self._order("create", message_type("EntityFactory")(sdf=xml_text(document)))

    def _mounts(self, tug: int) -> Any:
        """Return the systems that weld each of the feelers' links, in the step that it appears.

        They outlive a reset. They are not in the tug's file, because until the feelers are there,
        each searches the whole world for them at every step.
        """
        request = message_type("EntityPlugin_V", "entity_plugin_v")()
        request.entity.id = tug
        for vehicle in self._layout.vehicles:
            request.plugins.add(
                filename="gz-sim-detachable-joint-system",
                name="gz::sim::systems::DetachableJoint",
                innerxml=f"<parent_link>{vehicle.link}</parent_link>"
                f"<child_model>{self._names.feelers}</child_model>"
                f"<child_link>{vehicle.link}</child_link>"
                "<suppress_child_warning>true</suppress_child_warning>",
            )
        return request

    def _order(self, service: str, request: Any) -> None:
        self._requests.order(f"{self._world}/{service}", request, _PATIENCE)
