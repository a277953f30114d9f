"""simulation_interfaces' services of a run, with plain values."""

from geometry_msgs.msg import PoseStamped
from simulation_interfaces import srv
from simulation_interfaces.msg import EntityFilters, EntityState, Result

from simrig_core.transforms import Transform
from simrig_ros.conversions import to_pose


def xyz(vector):
    return (vector.x, vector.y, vector.z)


def done(response):
    assert response.result.result == Result.RESULT_OK, response.result.error_message
    return response


class Entities:
    """Each method returns the response, but for `names` and `state`, which must succeed."""

    def __init__(self, run):
        self._call = run.ros.call

    def spawn(self, name, text="", at=(0, 0, 0), rpy=(0, 0, 0), frame="", **fields):
        start = PoseStamped(pose=to_pose(Transform.from_xyz_rpy(at, rpy)))
        start.header.frame_id = frame
        fields = {"name": name, "resource_string": text, "initial_pose": start, **fields}
        return self._call("/sim/spawn_entity", srv.SpawnEntity, **fields)

    def delete(self, name):
        return self._call("/sim/delete_entity", srv.DeleteEntity, entity=name)

    def select(self, **filters):
        return self._call("/sim/get_entities", srv.GetEntities, filters=EntityFilters(**filters))

    def names(self, **filters):
        return done(self.select(**filters)).entities

    def get(self, name):
        return self._call("/sim/get_entity_state", srv.GetEntityState, entity=name)

    def state(self, name):
        return done(self.get(name)).state

    def place(self, name, at, rpy=(0, 0, 0), linear=(0, 0, 0), angular=(0, 0, 0), frame=""):
        state = EntityState(pose=to_pose(Transform.from_xyz_rpy(at, rpy)))
        state.header.frame_id = frame
        v, w = state.twist.linear, state.twist.angular
        v.x, v.y, v.z, w.x, w.y, w.z = map(float, (*linear, *angular))
        return self._call("/sim/set_entity_state", srv.SetEntityState, entity=name, state=state)
