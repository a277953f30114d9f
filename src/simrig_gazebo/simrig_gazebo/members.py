"""Undoing spawns and deletions round a reset, in a way that Gazebo's sensors notice.

A reset alone restores the physics, but the renderer is told nothing. Cameras and lidars would go on
seeing what was spawned, and would never again see what was deleted.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from simrig_core.waiting import wait_until
from simrig_core.xml_reader import Element, xml_text
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_gazebo.subscription import Subscription


class Member(NamedTuple):
    """A model or a light, directly in the world."""

    tag: str
    name: str


class Members:
    """Tells the members that a world's file has from those that came later."""

    def __init__(
        self,
        world: str,
        file: Path,
        patience: float,
        render: Callable[[], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Listen for the world's first poses. The arguments are as WorldControl's."""
        self._world, self._file = f"/world/{world}", file
        self._requests, self._patience, self._render = Requests(), patience, render
        self._last_own_id: int | None = None
        self._own_names: set[str] = set()
        self._are_known = False
        self._steps_seen = 0
        self._poses_class = message_type("Pose_V", "pose_v")
        self.poses = Subscription(
            f"{self._world}/pose/info", self._poses_class, self._take_poses, on_error
        )
        self.poses.listen()

    def _take_poses(self, data: bytes) -> None:
        self._steps_seen += 1
        if self._last_own_id is None:
            # Gazebo numbers its entities as it makes them.
            poses = self._poses_class.FromString(data).pose
            self._own_names = {pose.name for pose in poses}
            self._last_own_id = max((pose.id for pose in poses), default=0)

    def are_known(self) -> bool:
        """Return whether the start has been seen. Nothing should be spawned before."""
        if not self._are_known and self._last_own_id is not None:
            self._are_known = True
            self.poses.listen(False)  # Gazebo gathers them on every step while anybody listens.
        return self._are_known

    def prepare_reset(self, turn: Callable[[], object] | None) -> dict[Member, str]:
        """Delete the members that the file lacks. Return the SDF of its own that are missing.

        `turn` is a quicker way to wait for two iterations, if there is one.
        """
        wait_until(self.are_known, "Gazebo", self._patience)
        # Gazebo confirms a spawn before it is done. After two ends of a step, it is.
        (turn or self._await_poses)()
        present = self._present()
        spawned = {m: number for m, number in present.items() if number > (self._last_own_id or 0)}
        self._remove(spawned)
        missing = self._own - (present.keys() - spawned.keys())
        return {m: _sdf(e) for m, e in self._read_file().items() if m in missing} if missing else {}

    def renew(self, members: dict[Member, str]) -> None:
        """Replace the members that a reset has brought back by spawned copies, from their SDF."""
        self._wait(lambda present: present.keys() >= members.keys())
        self._remove({m: number for m, number in self._present().items() if m in members})
        for sdf in members.values():
            self._order("create", message_type("EntityFactory")(sdf=sdf))
        self._wait(lambda present: present.keys() >= members.keys())

    def _await_poses(self) -> None:
        goal = self._steps_seen + 2
        self.poses.listen()
        try:
            wait_until(lambda: self._steps_seen >= goal, "Gazebo", self._patience)
        finally:
            self.poses.listen(False)

    @cached_property
    def _own(self) -> set[Member]:
        return {member for member in self._read_file() if member.name in self._own_names}

    def _read_file(self) -> dict[Member, Element]:
        # simrig wrote this file, and it may be larger than what a user's may be.
        root = etree.parse(str(self._file), etree.XMLParser(huge_tree=True)).getroot()
        elements = root.findall("world/model") + root.findall("world/light")
        return {Member(element.tag, element.get("name", "")): element for element in elements}

    def _remove(self, members: dict[Member, int]) -> None:
        if members:
            self._render()
            for number in members.values():
                self._order("remove", message_type("Entity")(id=number))
            self._wait(lambda present: present.keys().isdisjoint(members))
            self._render()

    def _present(self) -> dict[Member, int]:
        service = f"{self._world}/scene/info"
        scene = self._requests.ask(service, message_type("Scene"), self._patience)
        return {
            Member(tag, each.name): each.id
            for tag, listed in (("model", scene.model), ("light", scene.light))
            for each in listed
        }

    def _order(self, service: str, request: Any) -> None:
        self._requests.order(f"{self._world}/{service}", request, self._patience)

    def _wait(self, condition: Callable[[dict[Member, int]], bool]) -> None:
        wait_until(lambda: condition(self._present()), "Gazebo's scene", self._patience)


def _sdf(member: Element) -> str:
    sdf = etree.Element("sdf", version=member.getroottree().getroot().get("version", ""))
    sdf.append(deepcopy(member))
    return xml_text(sdf)
