# A satellite receiver, which stands on its origin.
sensor: {kind: gps, rate: 5}
