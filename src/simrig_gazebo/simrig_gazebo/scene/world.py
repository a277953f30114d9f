"""The links and visuals of a running world, read from Gazebo's full state.

The state, unlike the `scene/info` service, holds current poses, transparency and what is static.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simrig_core.transforms import Transform
from simrig_gazebo.bindings import message_type
from simrig_systems.raw_ecm import component_type


@dataclass(frozen=True)
class Visual:
    """One visual or collision shape of a link. `geometry` and `material` are Gazebo's messages."""

    name: str
    link_from_visual: Transform
    geometry: Any
    material: Any | None
    transparency: float


@dataclass(frozen=True)
class Link:
    """A link that has visuals or collision shapes."""

    model: str
    """The name of its outermost model."""
    name: str
    """Its name in that model, with `::` after each nested model's."""
    chain: tuple[int, ...]
    """The entities from the outermost model down to the link."""
    is_static: bool
    visuals: tuple[Visual, ...]
    collisions: tuple[Visual, ...] = ()


@dataclass(frozen=True)
class World:
    """What there is to draw."""

    links: tuple[Link, ...]
    poses: dict[int, Transform]
    """Each entity's pose in its parent's frame."""

    def world_from(self, link: Link) -> Transform:
        """Return a link's pose in the world."""
        pose = self.poses[link.chain[0]]
        for entity in link.chain[1:]:
            pose = pose @ self.poses[entity]
        return pose


class _Entity:
    def __init__(self, message: Any) -> None:
        self.id: int = message.id
        self._components = {each.type: each.component for each in message.components.values()}

    def has(self, component: str) -> bool:
        return component_type(component) in self._components

    def text(self, component: str) -> str:
        return str(self._components.get(component_type(component), b""), errors="replace")

    def message(self, component: str) -> Any | None:
        content = self._components.get(component_type(component))
        return None if content is None else message_type(component).FromString(content)

    def pose(self) -> Transform:
        numbers = [float(word) for word in self.text("Pose").split()]
        return Transform.from_xyz_rpy(numbers[:3], numbers[3:])


def read_world(state: Any) -> World:
    """Return the world that a full gz.msgs.SerializedStateMap describes."""
    entities = [_Entity(state.entities[key]) for key in sorted(state.entities)]
    children: dict[int, list[_Entity]] = defaultdict(list)
    for entity in entities:
        children[int(entity.text("ParentEntity") or 0)].append(entity)
    poses: dict[int, Transform] = {}

    def links_under(parent: _Entity, models: tuple[_Entity, ...]) -> Iterator[Link]:
        for child in children[parent.id]:
            chain = (*models, child)
            if child.has("Model"):
                poses[child.id] = child.pose()
                yield from links_under(child, chain)
            elif child.has("Link"):
                shapes = [tuple(_shapes(children[child.id], k)) for k in ("Visual", "Collision")]
                if any(shapes):
                    poses[child.id] = child.pose()
                    names = [each.text("Name") for each in chain]
                    is_static = any(model.text("Static") == "1" for model in models)
                    ids = tuple(each.id for each in chain)
                    yield Link(names[0], "::".join(names[1:]), ids, is_static, *shapes)

    links = [link for each in entities if each.has("World") for link in links_under(each, ())]
    return World(tuple(links), poses)


def _shapes(entities: list[_Entity], kind: str) -> Iterator[Visual]:
    for entity in entities:
        if entity.has(kind) and entity.has("Geometry"):
            yield Visual(
                name=entity.text("Name"),
                link_from_visual=entity.pose(),
                geometry=entity.message("Geometry"),
                material=entity.message("Material"),
                transparency=float(entity.text("Transparency") or 0),
            )
