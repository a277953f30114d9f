# PaBi sits down and stands up again, at one degree every 10 ms.
version: 1
units: degrees
interpolation: linear
loop: true
tracks:
  Groin_left: [[0, 0], [0.9, -90], [1.8, 0]]
  Groin_right: [[0, 0], [0.9, -90], [1.8, 0]]
  Knee_left: [[0, 0], [0.9, -90], [1.8, 0]]
  Knee_right: [[0, 0], [0.9, -90], [1.8, 0]]
