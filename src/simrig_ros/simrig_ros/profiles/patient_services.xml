<?xml version="1.0" encoding="UTF-8"?>
<!-- ROS gives the profile of this name to the writer of every service's answers. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <publisher profile_name="service">
    <qos><reliability><max_blocking_time><sec>5</sec></max_blocking_time></reliability></qos>
  </publisher>
</profiles>
