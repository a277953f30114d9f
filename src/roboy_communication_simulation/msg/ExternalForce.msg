# A push on one link.
string name  # the link
float32 x  # point of attack: m, link frame
float32 y
float32 z
float32 f_x  # N, world frame
float32 f_y
float32 f_z
int32 duration  # simulated ms
