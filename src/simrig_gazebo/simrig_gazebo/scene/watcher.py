"""Keeps the scene's markers, and the poses of its loose links, in step with Gazebo."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from simrig_core.errors import InputError, SimrigError
from simrig_description.reading.uris import Resolver
from simrig_gazebo.bindings import message_type
from simrig_gazebo.scene.loose_links import LooseLinks
from simrig_gazebo.scene.markers import build_scene
from simrig_gazebo.scene.world import World, read_world
from simrig_gazebo.subscription import Subscription, close_all
from simrig_gazebo.world_state import state_from_run

_STATE_SECONDS = 7.0
_POSES_A_SECOND = 30


class SceneWatcher:
    """Reads the world again whenever a model is added or removed, or `mark_stale` is called."""

    def __init__(
        self,
        world: str,
        frames: Mapping[str, str],
        publish_scene: Callable[[MarkerArray], None],
        publish_tf: Callable[[TFMessage], None],
        warn: Callable[[str], object],
        on_stale: Callable[[], None],
    ) -> None:
        """Watch the world of this name. `frames` is as `build_scene` takes it.

        `on_stale` is called, from any thread, when `update` has something new to do.
        """
        self._frames, self._warn, self._on_stale = frames, warn, on_stale
        self._publish_scene, self._publish_tf = publish_scene, publish_tf
        self._world = world
        self._resolver = Resolver()
        self._is_stale = True
        self._loose: LooseLinks | None = None
        self._published: MarkerArray | None = None
        self._unread: World | None = None
        self._reported: set[str] = set()
        self._poses_type = message_type("Pose_V", "pose_v")
        self._poses = Subscription(
            f"/world/{world}/dynamic_pose/info",
            self._poses_type,
            self._on_poses,
            self._warn_once,
            max_rate=_POSES_A_SECOND,
        )
        self._changes = [
            Subscription(f"/world/{world}/scene/{topic}", kind, self.mark_stale, self._warn_once)
            for topic, kind in (
                ("info", message_type("Scene")),
                ("deletion", message_type("UInt32_V", "uint32_v")),
            )
        ]
        for subscription in self._changes:
            subscription.listen()

    def update(self, is_watched: bool) -> None:
        """Publish the scene if it has changed. This waits for Gazebo."""
        if is_watched and self._is_stale:
            self._refresh()
        # Gazebo gathers poses on every step while anybody listens to them.
        self._poses.listen(is_watched and self._loose is not None)

    def new_collisions(self) -> MarkerArray | None:
        """Return the collision shapes, if the world has been read since the last call."""
        world, self._unread = self._unread, None
        if world is None:
            return None
        scene = build_scene(world, self._frames, self._find_file, of_collisions=True)
        for problem in scene.problems:
            self._warn_once(problem)
        return scene.message

    def close(self) -> None:
        """Stop listening to Gazebo."""
        close_all([self._poses, *self._changes])

    def mark_stale(self, _news: object) -> None:
        """Have the next `update` read the world again."""
        self._is_stale = True
        self._on_stale()

    def _on_poses(self, data: bytes) -> None:
        if (loose := self._loose) and (
            moved := loose.transforms(self._poses_type.FromString(data))
        ):
            self._publish_tf(TFMessage(transforms=moved))

    def _refresh(self) -> None:
        self._is_stale = False
        try:
            answer = state_from_run(self._world, _STATE_SECONDS)
        except SimrigError:
            answer = None
        # Before its first step, Gazebo answers with an empty state.
        if not (answer and answer.state.entities):
            self._is_stale = True
            return
        world = self._unread = read_world(answer.state)
        scene = build_scene(world, self._frames, self._find_file)
        for problem in scene.problems:
            self._warn_once(problem)
        self._loose = LooseLinks(world, scene.loose_links) if scene.loose_links else None
        # Gazebo announces its scene after every reset, and viewers would load each mesh again.
        if scene.message != self._published:
            self._published = scene.message
            self._publish_scene(scene.message)

    def _find_file(self, uri: str) -> Path:
        # Gazebo has made relative paths absolute, so no file is needed to start from.
        path = self._resolver.find(uri, Path("world.sdf"))
        if path is None:
            raise InputError(f"cannot find {uri}")
        return path

    def _warn_once(self, problem: object) -> None:
        if str(problem) not in self._reported:
            self._reported.add(str(problem))
            self._warn(str(problem))
