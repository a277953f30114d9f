<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS sends through the first shared-memory transport, so this one replaces its own. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_messages" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>roomy_shared_memory</transport_id></userTransports>
    </rtps>
  </participant>
</profiles>
