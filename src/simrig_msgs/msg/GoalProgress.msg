# How a robot is getting on with its newest goal.
string IDLE=idle            # it has had none
string PLANNING=planning    # it stops, or stands, until it has a plan
string DRIVING=driving
string ARRIVED=arrived
string FAILED=failed        # the message says why
string CANCELLED=cancelled  # on request, or by a velocity command

std_msgs/Header header      # simulated time, and the frame of the goal
string state
string message              # one sentence, for people
geometry_msgs/Pose goal     # its orientation is all zeros if any heading will do
float64 remaining           # m along the plan, while DRIVING
uint32 reached              # how many of a boat's waypoints lie behind it
