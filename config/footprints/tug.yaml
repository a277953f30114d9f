# The corridor scenario's tug, alone.
version: 1
bodies:
  - {name: tug, rectangle: {length: 0.7, width: 0.5}}
