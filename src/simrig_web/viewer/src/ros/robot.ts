import { type Group, MathUtils, Quaternion, type Vector3 } from "three";
import { Signal, State } from "../signal";
import type { Bridge } from "./bridge";
import type { Frames } from "./frames";
import type { RobotOffer } from "./scenario";
import { type Description, type Joint, parseUrdf } from "./urdf";

const JOINT_STATES = { throttle_rate: 66, queue_length: 1 };

/** One robot of the scenario: what it is made of, where its joints are, and how to move them. */
export class Robot {
  readonly description = new State<Description>({ root: "", joints: [], masses: new Map() });
  readonly isHeld = new State(false);
  readonly jointsMoved = new Signal();
  private readonly positions = new Map<string, number>();
  private readonly sendJoints?: (message: object) => void;

  constructor(
    readonly offer: RobotOffer,
    bridge: Bridge,
    private readonly frames: Frames,
  ) {
    bridge.subscribe(offer.description_topic, "std_msgs/msg/String", ({ data }) => {
      this.description.value = parseUrdf(data);
    });
    bridge.subscribe(
      offer.joint_states_topic,
      "sensor_msgs/msg/JointState",
      ({ name, position }) => {
        name.forEach((joint, index) => this.positions.set(joint, position[index] ?? 0));
        this.jointsMoved.emit();
      },
      JOINT_STATES,
    );
    if (offer.held_topic) {
      bridge.subscribe(offer.held_topic, "std_msgs/msg/Bool", ({ data }) => {
        this.isHeld.value = data;
      });
    }
    if (offer.joint_command_topic) {
      this.sendJoints = bridge.publisher(offer.joint_command_topic, "sensor_msgs/msg/JointState");
    }
  }

  get name(): string {
    return this.offer.name;
  }

  get rootFrame(): Group {
    const { root_frame } = this.offer;
    return root_frame ? this.frames.get(root_frame) : this.frameOf(this.description.value.root);
  }

  /** Kilograms. */
  get mass(): number {
    return [...this.description.value.masses.values()].reduce((sum, mass) => sum + mass, 0);
  }

  frameOf(link: string): Group {
    return this.frames.get(this.offer.frame_prefix + link);
  }

  joint(name: string | undefined): Joint | undefined {
    return this.description.value.joints.find((joint) => joint.name === name);
  }

  jointAbove(link: string): Joint | undefined {
    return this.description.value.joints.find(({ child }) => child === link);
  }

  /** Return the nearest free joint between a link and the root. */
  jointMoving(link: string): Joint | undefined {
    const joint = this.jointAbove(link);
    return !joint || joint.isFree ? joint : this.jointMoving(joint.parent);
  }

  positionOf(joint: Joint): number {
    return this.positions.get(joint.name) ?? 0;
  }

  axisInWorld(joint: Joint): Vector3 {
    const rotation = this.frameOf(joint.child).getWorldQuaternion(new Quaternion());
    return joint.axis.clone().applyQuaternion(rotation);
  }

  /** Move joints in one step, each to the nearest position within its limits. */
  command(targets: Iterable<[Joint, number]>): void {
    const pairs = [...targets];
    this.sendJoints?.({
      name: pairs.map(([joint]) => joint.name),
      position: pairs.map(([joint, position]) => withinLimits(joint, position)),
    });
  }
}

export function withinLimits(joint: Joint, position: number): number {
  return MathUtils.clamp(position, joint.lower, joint.upper);
}
