"""A world's one sea: its weather, its surface, and the system and node that serve them."""

KIND = "sea"
MODULE = "simrig_marine.sea.system"
STATE_TOPIC, SET_SERVICE = "/sea/state", "/sea/set"
