"""The part of walker_trials that runs inside Gazebo: it commands, pushes and records."""

import json
from pathlib import Path

from gz.math7 import Vector3d
from gz.sim8 import Link, Model, World

from simrig_walker.body import Body, Size
from simrig_walker.drive import Drive
from simrig_walker.names import TORSO

SAMPLE_PERIOD = 0.02


class TrialsSystem:
    def configure(self, entity, sdf, ecm, _events):
        self.folder = Path(sdf.get_string("folder"))
        script = json.loads((self.folder / "trials.json").read_text())
        self.world, self.seconds, self.trials = World(entity), script["seconds"], script["trials"]
        self.traces = {name: [] for name in self.trials}
        self.drives = {}

    def pre_update(self, info, ecm):
        if info.paused:
            return
        step = info.dt.total_seconds()
        now = round(info.sim_time.total_seconds() - step, 6)  # The time of the state in the ECM.
        is_sample = round(now / step) % round(SAMPLE_PERIOD / step) == 0
        for name, trial in self.trials.items():
            if name not in self.drives:
                body = Body.fitting(Size(*trial["size"]), trial["mass"])
                self.drives[name] = Drive(ecm, self.world.model_by_name(ecm, name), body)
            drive = self.drives[name]
            if is_sample:
                due = [command for start, end, *command in trial["commands"] if start <= now < end]
                drive.command(*(due[0] if due else (0.0, 0.0)), now)
                pose = drive.motion(ecm)[0]
                angle = drive.hinge_state(ecm)[0]
                self.traces[name].append([now, *pose.position, *pose.rotation, angle])
            for start, end, force in trial["pushes"]:
                if start <= now < end:
                    torso = Link(Model(self.world.model_by_name(ecm, name)).link_by_name(ecm, TORSO))
                    shoulders = Vector3d(0, 0, 0.8 * trial["size"][2])
                    torso.add_world_wrench(ecm, Vector3d(*force), Vector3d(), shoulders)
            drive.apply(ecm, now, step)
        if now >= self.seconds:
            (self.folder / "traces.json").write_text(json.dumps(self.traces))


def get_system():
    return TrialsSystem()
