/** What can be drawn over the scene. Each listens only while it is switched on. */

import {
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  MathUtils,
  type Object3D,
  Points,
  PointsMaterial,
  Vector3,
} from "three";
import { type Header, seconds } from "../ros/messages";
import type { SensorOffer } from "../ros/scenario";
import { isGround } from "../scene/ground";
import { Markers } from "../scene/markers";
import { arrow, axes, lines, stripToPairs } from "../scene/shapes";
import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import { Overlay } from "../tools/overlay";
import { notify } from "../ui/notices";
import { cloudPoints, scanPoints } from "./points";

const NEWEST = { throttle_rate: 100, queue_length: 1 };
const NEWEST_BULK = { ...NEWEST, compression: "cbor" } as const;
const COLLISIONS_TOPIC = "/scene/collisions";

const HIT_COLOUR = 0xff1030;
const CONTACT_COLOUR = { r: 0, g: 0.9, b: 0.9, a: 1 };
const TRAIL_COLOUR = { r: 0.95, g: 0.85, b: 0, a: 1 };
const TRAIL_POINTS = 2000;

type Stop = () => void;

export interface Sense {
  label: string;
  whyMissing?: string;
  start(): Stop[];
}

export function sensesOf(simulation: Simulation, stage: Stage): Sense[] {
  const { sensors } = simulation.scenario;
  const lidars = sensors.filter(({ kind }) => kind !== "contacts");
  const feelers = sensors.filter(({ kind }) => kind === "contacts");
  return [
    {
      label: "Lidar points",
      whyMissing: lidars.length ? undefined : "No robot has a lidar",
      start: () => lidars.flatMap((lidar) => showHits(lidar, simulation, stage)),
    },
    { label: "Frames", start: () => showFrames(simulation, stage) },
    { label: "Collision shapes", start: () => showCollisions(simulation, stage) },
    {
      label: "Contacts",
      whyMissing: feelers.length ? undefined : "No robot has a contact sensor",
      start: () => feelers.flatMap((feeler) => showContacts(feeler, simulation, stage)),
    },
    { label: "Trail", start: () => showTrails(simulation, stage) },
  ];
}

/** Return metres across the chosen robot, by which what is drawn is scaled. */
function sizeOfRobot({ markers, chosenRobot }: Simulation): number {
  const size = markers
    .boundsOf(chosenRobot.value?.name ?? "")
    .getSize(new Vector3())
    .length();
  return MathUtils.clamp(size || 1, 0.1, 10);
}

function showHits(
  { kind, topic, frame_prefix }: SensorOffer,
  { bridge, frames }: Simulation,
  stage: Stage,
): Stop[] {
  const overlay = new Overlay(stage);
  const show = ({ frame_id }: Header, places: number[]) => {
    const frame = frames.named(frame_id, frame_prefix);
    if (!frames.isPlaced(frame))
      return notify(`${topic} is not drawn: TF does not place ${frame_id}`);
    const geometry = new BufferGeometry().setAttribute(
      "position",
      new Float32BufferAttribute(places, 3),
    );
    const paint = new PointsMaterial({
      color: HIT_COLOUR,
      size: 4,
      sizeAttenuation: false,
      fog: false,
    });
    // Left in the world, or they would swing with the robot until the next scan.
    frame.updateWorldMatrix(true, false);
    overlay.show(new Points(geometry.applyMatrix4(frame.matrixWorld), paint));
  };
  const stop =
    kind === "scan"
      ? bridge.subscribe(
          topic,
          "sensor_msgs/msg/LaserScan",
          (m) => show(m.header, scanPoints(m)),
          NEWEST_BULK,
        )
      : bridge.subscribe(
          topic,
          "sensor_msgs/msg/PointCloud2",
          (m) => show(m.header, cloudPoints(m)),
          NEWEST_BULK,
        );
  return [stop, () => overlay.show(null)];
}

function showFrames(simulation: Simulation, stage: Stage): Stop[] {
  const overlays = new Map<Object3D, Overlay>();
  const length = 0.06 * sizeOfRobot(simulation);
  const addNew = () => {
    for (const frame of simulation.frames.placed.filter((each) => !overlays.has(each))) {
      overlays.set(frame, new Overlay(stage));
      overlays.get(frame)!.show(axes(length), frame);
    }
  };
  addNew();
  const timer = setInterval(addNew, 1000);
  return [() => clearInterval(timer), () => overlays.forEach((overlay) => overlay.show(null))];
}

function showCollisions({ bridge, frames }: Simulation, stage: Stage): Stop[] {
  const shapes = new Markers(frames, COLLISIONS_TOPIC);
  shapes.failed.listen(notify);
  shapes.changed.listen(() => {
    // In front, since a collision shape often lies just on or inside its link's visual.
    for (const visual of shapes.visualsOf({})) Overlay.bringToFront(visual);
    stage.invalidate();
  });
  const stop = bridge.subscribe(
    COLLISIONS_TOPIC,
    "visualization_msgs/msg/MarkerArray",
    ({ markers }) => {
      // The ground's would tint the whole picture.
      shapes.update(markers.filter((marker) => !isGround(marker.scale)));
    },
  );
  return [stop, () => shapes.clear()];
}

function showContacts({ topic }: SensorOffer, simulation: Simulation, stage: Stage): Stop[] {
  const overlay = new Overlay(stage);
  const size = sizeOfRobot(simulation);
  const draw = (position: Vector3, force: Vector3) => {
    // By the logarithm, so that a fingertip's newton and a wheel's thousand can both be seen.
    const length = 0.05 * size * (1 + Math.log10(1 + force.length()));
    const way = force.lengthSq() ? force : new Vector3(0, 0, 1);
    return arrow(position, way.setLength(length).add(position), CONTACT_COLOUR, 0.008 * size);
  };
  const stop = simulation.bridge.subscribe(
    topic,
    "simrig_msgs/msg/Contacts",
    ({ contacts }) => {
      const arrows = contacts.map(({ position, force }) =>
        draw(new Vector3().copy(position), new Vector3().copy(force)),
      );
      overlay.show(arrows.length ? new Group().add(...arrows) : null);
    },
    NEWEST,
  );
  return [stop, () => overlay.show(null)];
}

function showTrails(simulation: Simulation, stage: Stage): Stop[] {
  const { robots, frames, bridge } = simulation;
  const size = sizeOfRobot(simulation);
  const trails = robots
    .flatMap((robot) => [
      robot.rootFrame,
      ...(robot.offer.hands ?? []).map(({ link }) => robot.frameOf(link)),
    ])
    .map((frame) => ({ frame, points: [] as Vector3[], overlay: new Overlay(stage) }));
  let last = 0;
  const extend = (now: number) => {
    for (const { frame, points, overlay } of trails.filter((trail) =>
      frames.isPlaced(trail.frame),
    )) {
      const point = frame.getWorldPosition(new Vector3());
      // TF may be later than the clock, so the first moments after a reset are left out too.
      if (now < last || now < 0.3) points.length = 0;
      if ((points.at(-1)?.distanceTo(point) ?? Infinity) < 0.02 * size) continue;
      points.push(point);
      points.splice(0, points.length - TRAIL_POINTS);
      overlay.show(
        points.length > 1 ? lines(stripToPairs(points), TRAIL_COLOUR, 0.012 * size) : null,
      );
    }
    last = now;
  };
  const stop = bridge.subscribe(
    "/clock",
    "rosgraph_msgs/msg/Clock",
    ({ clock }) => extend(seconds(clock)),
    NEWEST,
  );
  return [stop, () => trails.forEach(({ overlay }) => overlay.show(null))];
}
