# Where a link of a robot is to be. docs/reach.md is the manual.

string link
# Its frame is world, map, empty for the world, or one of the robot's own. The stamp is not read.
geometry_msgs/PoseStamped pose
# True if any rotation will do.
bool position_only
