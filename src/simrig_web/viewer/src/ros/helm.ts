import { MathUtils } from "three";
import { State } from "../signal";
import type { Bridge, Publish } from "./bridge";
import type { Robot } from "./robot";

/** Well inside the half second after which robots stop for want of a command. */
const REPEAT_MS = 100;
const LIFETIME_MS = 500;

/** Along or about each of the robot's axes. */
export interface Motion {
  forward: number;
  left: number;
  up: number;
  turn: number;
}

const AT_REST: Motion = { forward: 0, left: 0, up: 0, turn: 0 };

/** Drives the chosen robot for as long as some key, finger or stick asks for it. */
export class Helm {
  /** In m/s and rad/s. */
  readonly command = new State(AT_REST);
  /** The share of the robot's limits that a full wish takes. */
  readonly throttle = new State(1);
  private readonly wishes = new Map<unknown, { shares: Partial<Motion>; until: number }>();
  private readonly senders = new Map<Robot | undefined, Publish>();
  private readonly tellDeadman?: Publish;
  private driven: Robot | undefined;
  private timer = 0;

  constructor(bridge: Bridge, robots: Robot[], chosenRobot: State<Robot | undefined>) {
    for (const robot of robots) {
      const { cmd_vel_topic: topic, cmd_vel_is_stamped: isStamped } = robot.offer;
      if (!topic) continue;
      const type = isStamped ? "geometry_msgs/msg/TwistStamped" : "geometry_msgs/msg/Twist";
      const publish = bridge.publisher(topic, type);
      this.senders.set(robot, (twist, ms) => publish(isStamped ? { twist } : twist, ms));
    }
    if (this.senders.size)
      this.tellDeadman = bridge.publisher("/sim/driving", "std_msgs/msg/String");
    bridge.connection.watch(() => this.stop());
    chosenRobot.watch((robot) => {
      this.stop();
      this.driven = robot;
    });
  }

  /** Ask for shares of the limits, from -1 to 1, until `letGo` or for this many milliseconds. */
  hold(by: unknown, shares: Partial<Motion>, milliseconds = Infinity): void {
    const isNew = !this.wishes.has(by);
    this.wishes.set(by, { shares, until: performance.now() + milliseconds });
    if (isNew) this.send();
  }

  letGo(by: unknown): void {
    if (this.wishes.delete(by)) this.send();
  }

  stop(): void {
    if (!this.wishes.size) return;
    this.wishes.clear();
    this.send();
  }

  /** The deadman is told first and let go last, so that no break leaves a command unwatched. */
  private send(): void {
    clearTimeout(this.timer);
    for (const [by, { until }] of this.wishes)
      if (until < performance.now()) this.wishes.delete(by);
    const publish = this.senders.get(this.driven);
    const { forward, left, up, turn } = (this.command.value = publish ? this.wanted() : AT_REST);
    if (!publish) return;
    const twist = { linear: { x: forward, y: left, z: up }, angular: { x: 0, y: 0, z: turn } };
    const topic = this.driven?.offer.cmd_vel_topic;
    if (this.wishes.size) {
      this.tellDeadman?.({ data: `held ${topic}` }, 2 * LIFETIME_MS);
      publish(twist, LIFETIME_MS);
      this.timer = setTimeout(() => this.send(), REPEAT_MS);
    } else {
      publish(twist, 2 * LIFETIME_MS);
      this.tellDeadman?.({ data: `released ${topic}` }, LIFETIME_MS);
    }
  }

  private wanted(): Motion {
    const limits = this.driven?.offer.cmd_vel_limits ?? {};
    const { linear = 1, angular = 1, lateral = 0, vertical = 0 } = limits;
    const along = (axis: keyof Motion, limit: number) => {
      const sum = [...this.wishes.values()].reduce(
        (all, { shares }) => all + (shares[axis] ?? 0),
        0,
      );
      return limit * this.throttle.value * MathUtils.clamp(sum, -1, 1);
    };
    return {
      forward: along("forward", linear),
      left: along("left", lateral),
      up: along("up", vertical),
      turn: along("turn", angular),
    };
  }
}
