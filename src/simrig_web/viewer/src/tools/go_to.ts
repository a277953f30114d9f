import { Quaternion, Vector3 } from "three";
import type { GoalProgress } from "../ros/messages";
import type { Robot } from "../ros/robot";
import { FIXED_FRAME } from "../ros/scenario";
import { arrow, lines, stripToPairs } from "../scene/shapes";
import { button, facts, html } from "../ui/dom";
import { fixed } from "../ui/units";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

const UP = new Vector3(0, 0, 1);
const GREEN = { r: 0.005, g: 0.45, b: 0.02, a: 1 };
const ANY_HEADING = { x: 0, y: 0, z: 0, w: 0 };
const ARROW_LENGTH = 0.8;

/** In clicks' slacks. A shorter drag leaves the heading open. */
const LEAST_DRAG = 2;

/** Send the chosen robot to a place on the ground, and show its plan and how it gets on. */
export class GoTo implements Tool {
  readonly label = "Go to";
  readonly icon = "goal";
  readonly hint = "Pick a place to send the robot there, or drag to set its heading too";
  readonly needsOverview = true;
  readonly card: HTMLElement;
  private readonly status = html("div", { class: "verdict", role: "status" });
  private readonly stop = button({}, () => this.cancel(), "Stop");
  private readonly plan = new Overlay(this.bench.stage);
  private readonly goal = new Overlay(this.bench.stage);
  private readonly draft = new Overlay(this.bench.stage);
  private readonly senders = new Map<Robot, (message: object) => void>();
  private robot!: Robot;
  private subscriptions: (() => void)[] = [];

  constructor(private readonly bench: Bench) {
    const { robots, bridge, chosenRobot } = bench.simulation;
    for (const robot of robots) {
      const topic = robot.offer.go_to?.goal_topic;
      if (topic) this.senders.set(robot, bridge.publisher(topic, "geometry_msgs/msg/PoseStamped"));
    }
    this.card = html("div", {}, this.status, html("div", { class: "actions" }, this.stop));
    const [first] = this.senders.keys();
    chosenRobot.watch((robot) => this.follow(robot?.offer.go_to ? robot : (this.robot ?? first)));
  }

  private get offer() {
    return this.robot.offer.go_to!;
  }

  private follow(robot: Robot): void {
    if (robot === this.robot) return;
    const { bridge } = this.bench.simulation;
    this.subscriptions.forEach((stop) => stop());
    this.robot = robot;
    this.subscriptions = [
      bridge.subscribe(this.offer.plan_topic, "nav_msgs/msg/Path", ({ poses }) => {
        const ends = stripToPairs(poses.map(({ pose }) => pose.position));
        this.plan.show(ends.length ? lines(ends, GREEN, 0.05) : null);
      }),
      bridge.subscribe(this.offer.progress_topic, "simrig_msgs/msg/GoalProgress", (progress) => {
        this.show(progress);
      }),
    ];
  }

  hover(pointer: Pointer): boolean {
    return pointer.onFloor(this.offer.floor) !== null;
  }

  press(down: Pointer): Gesture | null {
    const position = down.hasShift ? null : down.onFloor(this.offer.floor);
    if (!position) return null;
    let orientation: Quaternion | null = null;
    this.draft.show(marker(position, null, AMBER));
    return {
      move: (pointer) => {
        const way = pointer.onFloor(this.offer.floor)?.sub(position);
        const isDrag = way && pointer.strayFrom(down) > LEAST_DRAG;
        const yaw = isDrag ? Math.atan2(way.y, way.x) : null;
        orientation = yaw === null ? null : new Quaternion().setFromAxisAngle(UP, yaw);
        this.draft.show(marker(position, orientation, AMBER));
      },
      finish: () => {
        const { x, y, z, w } = orientation ?? ANY_HEADING;
        const pose = { position: { ...position }, orientation: { x, y, z, w } };
        this.senders.get(this.robot)?.({ header: { frame_id: FIXED_FRAME }, pose });
      },
      end: () => this.draft.show(null),
    };
  }

  private cancel(): void {
    const { bridge } = this.bench.simulation;
    bridge.command(this.offer.cancel_service).catch((error: Error) => {
      this.status.append(html("p", {}, error.message));
    });
  }

  private show({ state, message, goal, remaining }: GoalProgress): void {
    const rows = facts({
      Robot: this.bench.simulation.robots.length > 1 ? this.robot.name : undefined,
      Left: state === "driving" ? `${fixed(remaining, 1)} m` : undefined,
    });
    const text =
      state === "driving" && !this.offer.holds_station ? "" : message.replace(`${state}, `, "");
    this.status.dataset.outcome = state;
    this.status.replaceChildren(html("h2", {}, state), text && html("p", {}, text));
    this.status.append(html("dl", {}, ...rows));
    const steering = [
      "planning",
      "driving",
      ...(this.offer.holds_station ? ["arrived", "failed"] : []),
    ];
    this.stop.disabled = !steering.includes(state);
    const orientation = new Quaternion().copy(goal.orientation);
    const position = new Vector3().copy(goal.position);
    const shown = marker(position, orientation.lengthSq() ? orientation : null, GREEN);
    this.goal.show(state === "idle" || state === "cancelled" ? null : shown);
  }
}

/** Return an arrow along a goal's heading, or down onto a goal that has none. */
function marker(position: Vector3, orientation: Quaternion | null, colour: typeof GREEN) {
  const above = new Vector3(0, 0, ARROW_LENGTH).add(position);
  if (!orientation) return arrow(above, position, colour, 0.05);
  const tip = new Vector3(ARROW_LENGTH, 0, 0).applyQuaternion(orientation).add(position);
  return arrow(position, tip, colour, 0.05);
}
