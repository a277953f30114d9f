# A pressure sensor, centred on its origin.
sensor: {kind: depth, rate: 20}
