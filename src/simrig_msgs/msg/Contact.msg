# One point at which a sensor's shape touches another. Vectors are in the world's frame.
string collision                # the sensor's shape
string other_model
string other_link
geometry_msgs/Point position    # m
geometry_msgs/Vector3 normal    # of length 1, from the other shape into the sensor's
geometry_msgs/Vector3 force     # N, on the sensor's shape, friction included
float64 depth                   # m, by which the two overlap
