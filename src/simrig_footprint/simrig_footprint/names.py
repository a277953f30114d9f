"""The names that the nodes and the corridor scenario share."""

MAP_TOPIC = "/map"
PLAN_TOPIC = "/plan"
CHECK_SERVICE = "/footprint/check_path"
VERDICT_TOPIC = "/footprint/verdict"
MARKERS_TOPIC = "/footprint/markers"

COMMAND_TOPIC = "/cmd_vel"
OUTCOME_TOPIC = "/tug/outcome"
FEELERS = "feelers"

# As in models/tug/model.sdf.
DRIVE_TOPIC = "/tug/drive"
ODOMETRY_TOPIC = "/odom"
CONTACTS_TOPIC = "/tug/contacts"
JOINTS_TOPIC = "/tug/joint_states"
MODEL = "tug"
