import { Vector2, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import type { Joint } from "../ros/urdf";
import { lines, stripToPairs } from "../scene/shapes";
import { facts, html } from "../ui/dom";
import { limitsText, positionText } from "../ui/units";
import { nearestPosition } from "./nearest_position";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

const TRACK_POINTS = 64;

/** From radians to half heights of the Observer's picture, for which the search is damped. */
const ZOOM = 2.6;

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
    const pointAt = travel(robot, grip.carrier, joint, hit.point);
    let position = robot.positionOf(joint);
    this.showTrack(joint, pointAt);
    this.describe(joint, position);
    return {
      begin: () => this.bench.simulation.beginPosing(robot, [joint]),
      move: (now) => {
        const missAt = (at: number) => now.missOf(pointAt(at)).multiplyScalar(ZOOM);
        position = nearestPosition(missAt, new Vector2(), position, joint);
        robot.command([[joint, position]]);
        this.describe(joint, position);
      },
      end: () => {
        this.track.show(null);
        this.card.hidden = true;
      },
    };
  }

  /** The `carrier` is the nearest joint that moves, and the `joint` is that or what it mimics. */
  private gripAt(pointer: Pointer) {
    const hit = this.bench.simulation.markers.pick(pointer.caster);
    const robot = this.bench.simulation.robotNamed(hit?.model);
    if (!hit || !robot) return null;
    const carrier = robot.jointsAbove(hit.name).find(({ isFree, mimic }) => isFree || mimic);
    const joint = carrier?.mimic ? robot.joint(carrier.mimic.joint) : carrier;
    return carrier && joint && robot.isPosable(joint) ? { robot, carrier, joint, hit } : null;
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

/** Return where in the world a point below `carrier` would be, at any position of `joint`. */
function travel(robot: Robot, carrier: Joint, joint: Joint, point: Vector3) {
  const axis = robot.axisInWorld(carrier);
  const pivot = robot.frameOf(carrier.child).getWorldPosition(new Vector3());
  const now = robot.positionOf(joint);
  return (position: number): Vector3 => {
    const change = (position - now) * (carrier.mimic?.multiplier ?? 1);
    if (carrier.type === "prismatic") return point.clone().addScaledVector(axis, change);
    return point.clone().sub(pivot).applyAxisAngle(axis, change).add(pivot);
  };
}
