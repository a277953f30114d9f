# The harbour's tug, with two carts that are each hitched behind the one ahead.
version: 1
bodies:
  - {name: tug, rectangle: {length: 0.9, width: 0.6}}
  - {name: front_cart, rectangle: {length: 1.0, width: 0.7}, hitch: {x: -0.5, drawbar: 0.9}}
  - {name: rear_cart, rectangle: {length: 1.0, width: 0.7}, hitch: {x: -0.55, drawbar: 0.9}}
