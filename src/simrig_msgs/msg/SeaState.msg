# A world's weather, and the waves that make its surface.
std_msgs/Header header          # the simulated time from which the waves are these

geometry_msgs/Vector3 wind      # m/s; the mean
float64 gusts                   # m/s; the standard deviation of the wind's speed
geometry_msgs/Vector3 current   # m/s
float64[3] waves                # significant height (m), peak period (s) and heading (rad)
float64[3] swell                # height from trough to crest, period and heading

# At the simulated time t, the surface's z is the sum of
#   amplitude * cos(wave_number_x * x + wave_number_y * y - frequency * t + phase)
float64[] amplitude             # m
float64[] wave_number_x         # rad/m
float64[] wave_number_y
float64[] frequency             # rad/s
float64[] phase                 # rad

# For `fade` seconds after the stamp, each amplitude is on its way from this one, at an even pace.
float64[] earlier_amplitude
float64 fade
