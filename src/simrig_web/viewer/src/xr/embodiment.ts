import { type Object3D, Quaternion, Vector3 } from "three";
import { isWithin } from "../ros/frames";
import type { Robot } from "../ros/robot";
import type { Simulation } from "../simulation";
import { eyeOf, headOf, neckOf, perchOf } from "../views/head";
import { Arm } from "./arm";
import type { Hand } from "./hands";
import { aimNeck, rotationThrough, type Vertebra } from "./neck";
import type { Room } from "./room";

/** Least milliseconds between two rounds of commands. A headset draws up to 120 pictures a second. */
const COMMAND_GAP_MS = 15;

/** From an arm's first joint to its user's eyes, in lengths of its reach. */
const OVER_THE_SHOULDER = new Vector3(-0.35, 0.35, 0.55);

/** The user in a robot's head: the room goes where the robot does, and the robot does as the user. */
export class Embodiment {
  private readonly head = headOf(this.robot);
  private readonly neck = neckOf(this.robot);
  /** The viewpoint and the way that it faces, in the head. */
  private readonly eye: Vector3;
  private readonly gaze: Vector3;
  /** The way that the robot faces with its neck straight, in its root link. */
  private readonly ahead: Vector3;
  private readonly arms: Arm[];
  private hidden: Object3D[] = [];
  /** The user's own ahead, as a yaw in the room. */
  private front = 0;
  private commandedAt = -Infinity;

  constructor(
    private readonly simulation: Simulation,
    readonly robot: Robot,
    private readonly room: Room,
  ) {
    const camera = this.steadyCamera();
    const straight = this.base.multiply(rotationThrough(this.straightChain()));
    const forward = new Vector3(1, 0, 0).applyQuaternion(robot.rotation);
    this.eye = camera
      ? this.head.worldToLocal(camera.getWorldPosition(new Vector3()))
      : this.viewpoint();
    this.gaze = camera
      ? camera.getWorldDirection(new Vector3()).applyQuaternion(worldFrom(this.head).invert())
      : forward.clone().applyQuaternion(straight.clone().invert());
    const level = this.gaze.clone().applyQuaternion(straight);
    this.ahead = (Math.abs(level.z) < 0.9 ? level : forward).applyQuaternion(
      worldFrom(robot.rootFrame).invert(),
    );
    this.arms = (robot.offer.hands ?? []).map((offer) => new Arm(simulation, robot, offer, room));
    this.faceAhead();
  }

  /** Take the way that the user faces now as the robot's ahead. */
  faceAhead(): void {
    this.front = this.room.headYaw;
    this.hold();
  }

  /** The room turns with the body and not with the neck, so that looking round never lags. */
  placeRoom(): void {
    const { x, y } = this.ahead.clone().applyQuaternion(worldFrom(this.robot.rootFrame));
    this.room.putHead(this.head.localToWorld(this.eye.clone()), Math.atan2(y, x) - this.front);
    const visuals = this.neck.length
      ? this.simulation.markers.visualsOf({ model: this.robot.name })
      : [];
    this.hidden = visuals.filter((visual) => isWithin(visual, this.head));
    for (const visual of this.hidden) visual.visible = false;
  }

  /** Command the robot. `isPointing` says whose trigger belongs to a menu. */
  follow(hands: Hand[], isPointing: (hand: Hand) => boolean): void {
    const { robot } = this;
    if (robot.isDancing.value || robot.isRehearsing.value) return this.hold();
    if (performance.now() - this.commandedAt < COMMAND_GAP_MS) return;
    this.commandedAt = performance.now();
    this.turnNeck();
    for (const arm of this.arms) {
      const hand = hands.find(({ side }) => side === arm.offer.side);
      if (hand) arm.follow(hand, isPointing(hand));
      else arm.hold();
    }
  }

  /** Leave the robot as it is. Its hands go on from there when the user's are back. */
  hold(): void {
    for (const arm of this.arms) arm.hold();
  }

  leave(): void {
    for (const visual of this.hidden) visual.visible = true;
  }

  /** Return a place in the head for a robot with no camera. Above a lone arm, it would be in its way. */
  private viewpoint(): Vector3 {
    const { robot } = this;
    const [hand, other] = robot.offer.hands ?? [];
    const shoulder = robot.jointsAbove(hand?.link ?? "").findLast(({ isFree }) => isFree);
    if (!hand || !shoulder || other || this.neck.length)
      return perchOf(this.simulation, robot) ?? new Vector3();
    const way = OVER_THE_SHOULDER.clone()
      .multiplyScalar(hand.reach)
      .applyQuaternion(robot.rotation);
    return this.head.worldToLocal(
      robot.frameOf(shoulder.child).getWorldPosition(new Vector3()).add(way),
    );
  }

  /** Return the robot's camera, unless that swings on a limb, which would make a user ill. */
  private steadyCamera(): Object3D | undefined {
    const camera = eyeOf(this.simulation, this.robot);
    if (!camera || !isWithin(camera, this.head)) return undefined;
    const moving = this.robot.description.value.joints.filter(({ type }) => type !== "fixed");
    const carriers = moving
      .map(({ child }) => this.robot.frameOf(child))
      .filter((frame) => isWithin(camera, frame));
    return carriers.every((frame) => isWithin(this.head, frame)) ? camera : undefined;
  }

  /** Return the joints from the first look joint down to the head, with the look joints at zero. */
  private straightChain(): Vertebra[] {
    const { robot, neck } = this;
    const above = robot.jointsAbove(neck.at(-1)?.child ?? "");
    return above
      .slice(0, above.findIndex(({ name }) => name === neck[0]?.name) + 1)
      .reverse()
      .map((joint) => {
        const turns = neck.some(({ name }) => name === joint.name);
        return { joint, turns, position: turns ? 0 : robot.positionOf(joint) };
      });
  }

  private get base(): Quaternion {
    return worldFrom(this.neck[0] ? this.robot.frameOf(this.neck[0].parent) : this.head);
  }

  private turnNeck(): void {
    // From straight, so that one gaze always has one answer, whatever the neck did before.
    const chain = this.straightChain();
    aimNeck(chain, this.gaze, this.room.gazeInWorld.applyQuaternion(this.base.invert()));
    const turning = chain.filter(({ turns }) => turns);
    this.robot.command(turning.map(({ position }, index) => [this.neck[index]!, position]));
  }
}

function worldFrom(frame: Object3D): Quaternion {
  return frame.getWorldQuaternion(new Quaternion());
}
