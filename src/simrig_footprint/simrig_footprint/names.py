"""The checker node's topics and service. All but the map are in the node's namespace."""

MAP_TOPIC = "/map"
PLAN_TOPIC = "plan"
CHECK_SERVICE = "footprint/check_path"
VERDICT_TOPIC = "footprint/verdict"
MARKERS_TOPIC = "footprint/markers"
