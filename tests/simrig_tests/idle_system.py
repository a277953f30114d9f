"""A Gazebo system that does nothing, to measure what any Python system costs."""


class Idle:
    def pre_update(self, info, ecm):
        pass


def get_system():
    return Idle()
