<?xml version="1.0" encoding="UTF-8"?>
<!-- node.xml, and room for large messages. A process reads one file, which can include no other. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <!-- Fast DDS sends through the first shared-memory transport, so this one replaces its own. -->
    <transport_descriptor>
      <transport_id>roomy_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>whole_domain</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>120</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_messages" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>roomy_shared_memory</transport_id>
        <transport_id>whole_domain</transport_id>
      </userTransports>
    </rtps>
  </participant>
  <publisher profile_name="service">
    <qos><reliability><max_blocking_time><sec>5</sec></max_blocking_time></reliability></qos>
  </publisher>
</profiles>
