import { MathUtils, Quaternion, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import type { HandOffer } from "../ros/scenario";
import type { Joint } from "../ros/urdf";
import type { Simulation } from "../simulation";
import type { Hand } from "./hands";
import type { Room, RoomPose } from "./room";

/** Metres from a person's shoulder to the palm. */
const HUMAN_REACH = 0.6;

const LEAST_PULL = 0.02;

/** One of a robot's hands, which moves as the user's does while the clutch is held. */
export class Arm {
  /** Where the user's hand was in the room, and the robot's in its root link, when it was gripped. */
  private anchor: { user: RoomPose; robot: RoomPose; rootFromRoom: Quaternion } | null = null;
  private pull: number | null = null;

  constructor(
    private readonly simulation: Simulation,
    private readonly robot: Robot,
    readonly offer: HandOffer,
    private readonly room: Room,
  ) {}

  follow(hand: Hand, isPointing: boolean): void {
    if (hand.isClutching) this.reachAfter(hand.pose);
    else this.anchor = null;
    if (!isPointing) this.closeFingers(hand.trigger);
  }

  hold(): void {
    this.anchor = this.pull = null;
  }

  private reachAfter({ position, rotation }: RoomPose): void {
    const { link, reach, can_turn } = this.offer;
    const { user, robot, rootFromRoom } = (this.anchor ??= this.grip({ position, rotation }));
    const way = position
      .clone()
      .sub(user.position)
      .multiplyScalar(reach / HUMAN_REACH);
    const turn = rootFromRoom
      .clone()
      .multiply(rotation)
      .multiply(rootFromRoom.clone().multiply(user.rotation).invert());
    const goal = way.applyQuaternion(rootFromRoom).add(robot.position);
    this.robot.reach(link, goal, can_turn ? turn.multiply(robot.rotation) : undefined);
  }

  private grip(user: RoomPose) {
    const { robot, offer } = this;
    this.simulation.beginPosing(robot, robot.jointsAbove(offer.link));
    const frame = robot.frameOf(offer.link);
    const rootFromWorld = robot.rootFrame.getWorldQuaternion(new Quaternion()).invert();
    const position = robot.rootFrame.worldToLocal(frame.getWorldPosition(new Vector3()));
    const rotation = frame.getWorldQuaternion(new Quaternion()).premultiply(rootFromWorld);
    return {
      user,
      robot: { position, rotation },
      rootFromRoom: rootFromWorld.multiply(this.room.quaternion),
    };
  }

  /** Only a change is sent, so that a gripper keeps what it holds when its user comes or goes. */
  private closeFingers(trigger: number): void {
    this.pull ??= trigger;
    const isAtEnd = (trigger === 0 || trigger === 1) && trigger !== this.pull;
    if (Math.abs(trigger - this.pull) < LEAST_PULL && !isAtEnd) return;
    this.pull = trigger;
    const targets = this.offer.fingers.flatMap(
      ({ joint: name, open, closed }): [Joint, number][] => {
        const joint = this.robot.joint(name);
        return joint ? [[joint, MathUtils.lerp(open, closed, trigger)]] : [];
      },
    );
    this.robot.command(targets);
  }
}
