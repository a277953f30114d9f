import { Vector3 } from "three";
import type { Marker, Verdict } from "../ros/messages";
import type { Robot } from "../ros/robot";
import { FIXED_FRAME } from "../ros/scenario";
import { Markers } from "../scene/markers";
import { lines, stripToPairs } from "../scene/shapes";
import { button, html } from "../ui/dom";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import { posesThrough } from "./route";
import type { Bench, Gesture, Tool } from "./tool";
import { colourKey, explain } from "./verdict";

/** Metres between the points kept of a stroke. Closer ones would pass on the hand's tremor. */
const STROKE_SPACING = 0.4;
const LEAST_SPACING = 0.1;

/** Metres from the path's end, within which a drag goes on with it. */
const JOINING_GAP = 0.5;

/** Draw a path on the ground, and see whether the chosen robot's whole footprint clears it. */
export class DrawPath implements Tool {
  readonly label = "Draw path";
  readonly icon = "path";
  readonly hint = "Drag to draw a path, or pick points one by one";
  readonly needsOverview = true;
  readonly card: HTMLElement;
  private readonly verdict = html("div", { class: "verdict", role: "status" });
  private readonly key = html("div");
  private readonly line = new Overlay(this.bench.stage);
  private readonly sweep = new Markers(this.bench.simulation.frames);
  /** In the world. */
  private points: Vector3[] = [];
  private readonly earlier: Vector3[][] = [];
  private latestCheck = 0;
  private robot!: Robot;
  private subscriptions: (() => void)[] = [];

  constructor(private readonly bench: Bench) {
    this.sweep.changed.listen(() => bench.stage.invalidate());
    const undo = button({}, () => this.replace(this.earlier.pop() ?? []), "Undo");
    const clear = button({}, () => this.change(this.points, []), "Clear");
    this.card = html(
      "div",
      {},
      this.verdict,
      this.key,
      html("div", { class: "actions" }, undo, clear),
    );
    const { robots, chosenRobot } = bench.simulation;
    const first = robots.find(({ offer }) => offer.footprint)!;
    chosenRobot.watch((robot) =>
      this.follow(robot?.offer.footprint ? robot : (this.robot ?? first)),
    );
  }

  private get offer() {
    return this.robot.offer.footprint!;
  }

  /** Show one robot's checks, and send it what is drawn from now on. */
  private follow(robot: Robot): void {
    if (robot === this.robot) return;
    const { bridge } = this.bench.simulation;
    this.subscriptions.forEach((stop) => stop());
    this.robot = robot;
    this.earlier.length = 0;
    this.replace([]);
    const { markers_topic, verdict_topic } = this.offer;
    this.subscriptions = [
      bridge.subscribe(markers_topic, "visualization_msgs/msg/MarkerArray", ({ markers }) => {
        if (!this.points.length || this.areOfOwnPath(markers)) this.showOutlines(markers);
      }),
      bridge.subscribe(verdict_topic, "simrig_msgs/msg/FootprintVerdict", (verdict) => {
        const whose = `Not your path: the route of ${robot.name}, or another client's check.`;
        if (!this.points.length)
          this.say(verdict.outcome, verdict.outcome, whose, ...explain(verdict));
      }),
    ];
  }

  hover(pointer: Pointer): boolean {
    return pointer.onFloor(this.offer.floor) !== null;
  }

  press(down: Pointer): Gesture | null {
    const start = down.hasShift ? null : down.onFloor(this.offer.floor);
    if (!start) return null;
    const before = this.points;
    let last = start;
    const extend = (spacing: number) => {
      if ((this.points.at(-1)?.distanceTo(last) ?? Infinity) < spacing) return;
      this.points = [...this.points, last];
      this.draw();
    };
    extend(LEAST_SPACING);
    return {
      begin: () => {
        if ((before.at(-1)?.distanceTo(start) ?? 0) > JOINING_GAP) this.points = [start];
      },
      move: (pointer) => {
        last = pointer.onFloor(this.offer.floor) ?? last;
        extend(STROKE_SPACING);
      },
      finish: () => extend(STROKE_SPACING / 2),
      end: () => this.change(before, this.points),
    };
  }

  private change(before: Vector3[], after: Vector3[]): void {
    if (before !== after) this.earlier.push(before);
    this.replace(after);
  }

  private replace(points: Vector3[]): void {
    this.points = points;
    this.draw();
    this.showOutlines([]);
    void this.check();
  }

  private draw(): void {
    const curve = posesThrough(this.points).map(({ position }) => position);
    const [start] = this.points;
    const ends = curve.length || !start ? curve : [start, start.clone().setZ(start.z + 0.2)];
    this.line.show(lines(stripToPairs(ends), AMBER, 0.06));
  }

  /** The topic has the outlines of whatever was checked last, by anybody. */
  private areOfOwnPath(markers: Marker[]): boolean {
    const drawn = markers.find(({ ns }) => ns === "path")?.points ?? [];
    const own = stripToPairs(posesThrough(this.points).map(({ position }) => position));
    const gap = (index: number) =>
      new Vector3().subVectors(own[index]!, drawn[index]!).setZ(0).length();
    return (
      own.length > 0 && own.length === drawn.length && own.every((_, index) => gap(index) < 1e-3)
    );
  }

  private showOutlines(markers: Marker[]): void {
    this.sweep.clear();
    this.sweep.update(markers);
    this.key.replaceChildren(colourKey(markers));
  }

  private async check(): Promise<void> {
    const check = ++this.latestCheck;
    const poses = posesThrough(this.points);
    if (!poses.length) return this.say("", "No path yet", "Draw one on the ground.");
    this.say("", "Checking…", "");
    const header = { frame_id: FIXED_FRAME };
    const path = { header, poses: poses.map((pose) => ({ header, pose })) };
    const whose = `Your path, for ${this.robot.name}.`;
    try {
      const { verdict } = await this.bench.simulation.bridge.call<{ verdict: Verdict }>(
        this.offer.service,
        "simrig_msgs/srv/CheckPath",
        { path, heading: "given" },
      );
      if (check === this.latestCheck)
        this.say(verdict.outcome, verdict.outcome, whose, ...explain(verdict));
    } catch (error) {
      if (check === this.latestCheck) this.say("error", "error", (error as Error).message);
    }
  }

  private say(outcome: string, title: string, text: string, ...more: HTMLElement[]): void {
    this.verdict.dataset.outcome = outcome;
    this.verdict.replaceChildren(html("h2", {}, title), text && html("p", {}, text), ...more);
  }
}
