import { type Group, MathUtils, Quaternion, Vector3 } from "three";
import type { Restore } from "../history";
import { Signal, State } from "../signal";
import type { Bridge, Publish } from "./bridge";
import type { Frames } from "./frames";
import { seconds } from "./messages";
import type { RobotOffer } from "./scenario";
import { type Description, type Joint, parseUrdf } from "./urdf";

const JOINT_STATES = { throttle_rate: 66, queue_length: 1 };

/** One robot of the scenario: what it is made of, where its joints are, and how to move them. */
export class Robot {
  readonly description = new State<Description>({ root: "", joints: [], masses: new Map() });
  readonly isHeld = new State(false);
  /** Whether the run plays its dance. */
  readonly isDancing = new State(false);
  /** Whether this page's timeline plays one. */
  readonly isRehearsing = new State(false);
  /** Gives the simulated seconds of the new positions. */
  readonly jointsMoved = new Signal<number>();
  private readonly positions = new Map<string, number>();
  private readonly sendJoints?: Publish;
  private readonly sendPosition?: Publish;
  private readonly sendGoal?: Publish;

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
      ({ header, name, position }) => {
        name.forEach((joint, index) => this.positions.set(joint, position[index] ?? 0));
        this.jointsMoved.emit(seconds(header.stamp));
      },
      JOINT_STATES,
    );
    const follow = (topic: string | undefined, state: State<boolean>) =>
      topic && bridge.subscribe(topic, "std_msgs/msg/Bool", ({ data }) => (state.value = data));
    follow(offer.held_topic, this.isHeld);
    follow(offer.dance?.running_topic, this.isDancing);
    const sender = (topic: string | undefined, type: string) =>
      topic ? bridge.publisher(topic, type) : undefined;
    this.sendJoints = sender(offer.joint_command_topic, "sensor_msgs/msg/JointState");
    this.sendPosition = sender(offer.position_topic, "roboy_communication_middleware/msg/Position");
    this.sendGoal = sender(offer.reach_topic, "simrig_msgs/msg/ReachGoal");
  }

  get name(): string {
    return this.offer.name;
  }

  /** Whether a camera must travel with it. */
  get isMobile(): boolean {
    return Boolean(this.offer.cmd_vel_topic || this.offer.is_mobile);
  }

  get rootFrame(): Group {
    const { root_frame } = this.offer;
    return root_frame ? this.frames.get(root_frame) : this.frameOf(this.description.value.root);
  }

  /** The rotation in the world of the model's own frame, which need not be the root link's. */
  get rotation(): Quaternion {
    const rootFromModel = new Quaternion(...(this.offer.root_rotation ?? [0, 0, 0, 1])).invert();
    return this.rootFrame.getWorldQuaternion(new Quaternion()).multiply(rootFromModel);
  }

  /** That frame's place, which `place` sets. */
  get position(): Vector3 {
    const offset = new Vector3(...(this.offer.root_offset ?? [0, 0, 0]));
    return this.rootFrame
      .getWorldPosition(new Vector3())
      .sub(offset.applyQuaternion(this.rotation));
  }

  /** Radians from the world's x towards its y. */
  get heading(): number {
    const ahead = new Vector3(1, 0, 0).applyQuaternion(this.rotation);
    return Math.atan2(ahead.y, ahead.x);
  }

  /** Kilograms. */
  get mass(): number {
    return [...this.description.value.masses.values()].reduce((sum, mass) => sum + mass, 0);
  }

  /** Those that take commands. */
  get posableJoints(): Joint[] {
    return this.description.value.joints.filter((joint) => this.isPosable(joint));
  }

  isPosable({ isFree, name }: Joint): boolean {
    return isFree && Boolean(this.sendJoints) && !this.offer.passive_joints?.includes(name);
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

  /** Return the joints between a link and the root, the nearest first. */
  jointsAbove(link: string): Joint[] {
    const joint = this.jointAbove(link);
    return joint ? [joint, ...this.jointsAbove(joint.parent)] : [];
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
    const pairs = [...targets].filter(([joint]) => this.isPosable(joint));
    if (!pairs.length) return;
    this.sendJoints?.({
      name: pairs.map(([joint]) => joint.name),
      position: pairs.map(([joint, position]) => withinLimits(joint, position)),
    });
  }

  place({ x, y, z }: Vector3): void {
    this.sendPosition?.({ x, y, z });
  }

  /** Have the run find the joints that put a link at a place, which is given in the root link. */
  reach(link: string, { x, y, z }: Vector3, rotation?: Quaternion): void {
    const q = rotation ?? new Quaternion();
    const pose = { position: { x, y, z }, orientation: { x: q.x, y: q.y, z: q.z, w: q.w } };
    const header = { frame_id: this.description.value.root };
    this.sendGoal?.({ link, pose: { header, pose }, position_only: !rotation });
  }

  /** Return what puts these joints, and perhaps the robot as a whole, back where they are now. */
  snapshot(joints: Joint[], hasPlace = false): Restore {
    const targets = joints.map((joint): [Joint, number] => [joint, this.positionOf(joint)]);
    const { position } = this;
    return () => {
      this.command(targets);
      if (hasPlace) this.place(position);
    };
  }
}

export function withinLimits(joint: Joint, position: number): number {
  return MathUtils.clamp(position, joint.lower, joint.upper);
}
