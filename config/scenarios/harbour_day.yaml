version: 2
description: Roboy dances on a quay, beside a walker, a tug with its carts, and a boat.
world: harbour
robots:
  - name: roboy
    kind: puppet
    pose: [0, -1.5, 0.602, 0, 0, 90deg]
    dance: roboy
    pose_topic: /roboy/pose  # Where the RoboyVR client looks.
  - {name: visitor, kind: walker, pose: [2.2, -1.2], heading: 170deg}
  - {name: train, kind: tug, footprint: baggage_train, pose: [-1.5, -4, 0.6]}
  - {name: gull, kind: boat, config: blueboat, pose: [-1, 1.5]}
objects:
  - {name: crate, box: [0.8, 0.8, 0.6], pose: [4.5, -3, 0.9], static: true, colour: wood}
  - {name: parcel, box: [0.4, 0.3, 0.3], mass: 4, pose: [4.5, -3, 1.35], colour: orange}
  - {name: barrel, cylinder: [0.28, 0.85], pose: [5.4, -2.2, 1.025], static: true, colour: skyblue}
  - {name: bollard_1, cylinder: [0.12, 0.35], pose: [-3, -0.45, 0.775], static: true, colour: flatblack}
  - {name: bollard_2, cylinder: [0.12, 0.35], pose: [3.5, -0.45, 0.775], static: true, colour: flatblack}
