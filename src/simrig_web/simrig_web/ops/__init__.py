"""The ops of the rosbridge v2 protocol: a module for each role that a client can take."""
