<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <!-- With LOCALHOST discovery, ROS greets only the first 32 processes of a domain, so two later
         ones never meet. This greets all 120 that a domain has ports for. It is enough if one of the two does. -->
    <transport_descriptor>
      <transport_id>whole_domain</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>120</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="node" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>whole_domain</transport_id></userTransports>
    </rtps>
  </participant>
  <!-- ROS gives the profile of this name to the writer of every service's answers. It waits 5 s for a
       new client to be discovered, where it would drop the answer after 0.1 s. -->
  <publisher profile_name="service">
    <qos><reliability><max_blocking_time><sec>5</sec></max_blocking_time></reliability></qos>
  </publisher>
</profiles>
