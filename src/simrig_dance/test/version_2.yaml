version: 2
units: degrees
interpolation: smooth
loop: false
speed: 2
tracks:
  neck_4: [[0, 0], [0.5, 25], [1, 0]]
  elbow_left: [[1, 0], [2, 90]]
root:
  x: [[0, 0], [1, 0.02]]
  z: [[0, 0], [1, -0.1]]
