# How far one joint may be from its trajectory. 0 takes the server's own value, and -1 is no limit.
string name
float64 position
float64 velocity
float64 acceleration
