# Whether every body of a robot clears a path. Only the outcome FREE means that it does.
string FREE=free
string COLLISION=collision
string JACKKNIFE=jackknife  # a hitch passes its greatest angle
string UNDECIDED=undecided  # a trailer's motion cannot be bounded, as in a long reverse
string ERROR=error          # nothing was checked, and the message says why

std_msgs/Header header      # the path's
string outcome
string message              # the answer in one sentence, for people
string heading              # the heading mode that was used: given or tangent
float64 clearance           # m, the least along the path; 0 for a collision, -1 if nothing bounds it

# Where the path stops being free; unset for FREE and ERROR.
float64 distance            # m along the path
geometry_msgs/Pose pose     # of the robot
string body
string obstacle             # for COLLISION only
geometry_msgs/Point point   # for COLLISION only: where the body touches the obstacle
