import { Vector2, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import type { Joint } from "../ros/urdf";
import type { Hit } from "../scene/markers";
import { lines, stripToPairs } from "../scene/shapes";
import { facts, html } from "../ui/dom";
import { limitsText, positionText } from "../ui/units";
import { nearestPosition } from "./nearest_position";
import { AMBER, Overlay } from "./overlay";
import type { Bench, Gesture, Pointer, Tool } from "./tool";

const TRACK_POINTS = 64;

/** Pull a link, and the nearest joint above it follows. */
export class DragJoint implements Tool {
  readonly label = "Drag joint";
  readonly icon = "joint";
  readonly hint = "Drag a link to turn its joint";
  readonly card = html("div", { hidden: true });
  private readonly track = new Overlay(this.bench.stage);

  constructor(private readonly bench: Bench) {}

  hover(pointer: Pointer): boolean {
    const grip = this.gripAt(pointer);
    this.bench.glow.show(grip ? this.bench.simulation.markers.visualsOf(grip.hit) : []);
    return grip !== null;
  }

  press(pointer: Pointer): Gesture | null {
    const grip = this.gripAt(pointer);
    if (!grip) return null;
    const { robot, joint, hit } = grip;
    const pointAt = travel(robot, joint, hit.point);
    const { camera } = this.bench.stage;
    const square = ({ x, y }: Vector2 | Vector3) => new Vector2(x * camera.aspect, y);
    const onScreen = (position: number) => square(pointAt(position).project(camera));
    let position = robot.positionOf(joint);
    this.showTrack(joint, pointAt);
    this.describe(joint, position);
    return {
      move: ({ screen }) => {
        position = nearestPosition(onScreen, square(screen), position, joint);
        robot.command([[joint, position]]);
        this.describe(joint, position);
      },
      end: () => {
        this.track.show(null);
        this.card.hidden = true;
      },
    };
  }

  private gripAt(pointer: Pointer): { robot: Robot; joint: Joint; hit: Hit } | null {
    const hit = this.bench.simulation.markers.pick(pointer.caster);
    const robot = this.bench.simulation.robotNamed(hit?.model);
    const joint = hit && robot?.offer.joint_command_topic && robot.jointMoving(hit.name);
    return joint ? { robot, joint, hit } : null;
  }

  /** Draw the way that the held point can go, from limit to limit. */
  private showTrack(joint: Joint, pointAt: (position: number) => Vector3): void {
    const isEndless = !Number.isFinite(joint.lower);
    const [from, to] = isEndless ? [-Math.PI, Math.PI] : [joint.lower, joint.upper];
    const points = Array.from({ length: TRACK_POINTS + 1 }, (_, index) =>
      pointAt(from + ((to - from) * index) / TRACK_POINTS),
    );
    const width = 0.003 * pointAt(from).distanceTo(this.bench.stage.camera.position);
    this.track.show(lines(stripToPairs(points), AMBER, width));
  }

  private describe(joint: Joint, position: number): void {
    const rows = facts({ At: positionText(joint, position), Limits: limitsText(joint) });
    this.card.replaceChildren(html("h2", {}, joint.name), html("dl", {}, ...rows));
    this.card.hidden = false;
  }
}

/** Return where in the world a point below a joint would be, at any position of that joint. */
function travel(robot: Robot, joint: Joint, point: Vector3): (position: number) => Vector3 {
  const axis = robot.axisInWorld(joint);
  const pivot = robot.frameOf(joint.child).getWorldPosition(new Vector3());
  const now = robot.positionOf(joint);
  return joint.type === "prismatic"
    ? (position) => point.clone().addScaledVector(axis, position - now)
    : (position) =>
        point
          .clone()
          .sub(pivot)
          .applyAxisAngle(axis, position - now)
          .add(pivot);
}
