"""The part of walker_trials that runs inside Gazebo: the shipped system, run by a script."""

import json
from pathlib import Path

from simrig_systems.gazebo import from_gz_pose, gz_math, sim
from simrig_systems.system import Host
from simrig_walker.names import HINGE, TORSO
from simrig_walker.system import WalkerSystem

SAMPLE_PERIOD = 0.02


class ScriptedWalker(WalkerSystem):
    def __init__(self, model, settings, ecm):
        super().__init__(model, settings, ecm)
        self.trial = json.loads(settings.findtext("trial"))
        self.torso = sim.Link(model.link_by_name(ecm, TORSO))
        self.hinge = sim.Joint(model.joint_by_name(ecm, HINGE))
        self.trace = []

    def step(self, info, ecm):
        now = (info.sim_time - info.dt).total_seconds()  # The time of the state in the ECM.
        if now > len(self.trace) * SAMPLE_PERIOD - 1e-6:
            self.sample(now, info, ecm)
        for start, end, force in self.trial["pushes"]:
            if start <= now < end:
                shoulders = gz_math.Vector3d(0, 0, 0.8 * self.trial["size"][2])
                self.torso.add_world_wrench(
                    ecm, gz_math.Vector3d(*force), gz_math.Vector3d(), shoulders
                )
        super().step(info, ecm)

    def sample(self, now, info, ecm):
        due = [command for start, end, *command in self.trial["commands"] if start <= now < end]
        self.on_message(("command", *(due[0] if due else (0.0, 0.0))), info, ecm)
        position, rotation = from_gz_pose(self.torso.world_pose(ecm))
        self.trace.append([now, *position, *rotation, *(self.hinge.position(ecm) or [0.0])])
        if now >= self.trial["seconds"]:
            Path(self.trial["output"]).write_text(json.dumps(self.trace))


def get_system():
    return Host(ScriptedWalker)
