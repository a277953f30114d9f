# Tracked positions: position[i] belongs to the sensor ids[i].
int32[] ids
geometry_msgs/Vector3[] position  # m, world frame
