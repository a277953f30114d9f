version: 1
units: degrees
interpolation: smooth
loop: false
speed: 2
tracks:
  neck_4: [[0, 0], [0.5, 25], [1, 0]]
  elbow_left: [[1, 0], [2, 90]]
