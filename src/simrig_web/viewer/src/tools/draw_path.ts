import type { Vector3 } from "three";
import type { Pose, Verdict } from "../ros/messages";
import { FIXED_FRAME, type FootprintOffer } from "../ros/scenario";
import { Markers } from "../scene/markers";
import { lines, stripToPairs } from "../scene/shapes";
import { button, facts, html } from "../ui/dom";
import { AMBER, Overlay } from "./overlay";
import { posesThrough } from "./route";
import type { Bench, Gesture, Pointer, Tool } from "./tool";

/** Metres between the points kept of a stroke. Closer ones would pass on the hand's tremor. */
const STROKE_SPACING = 0.4;
const LEAST_SPACING = 0.1;

/** Draw a path on the ground, and see whether the chosen robot's whole footprint clears it. */
export class DrawPath implements Tool {
  readonly label = "Draw path";
  readonly icon = "path";
  readonly hint = "Drag on the ground to draw a path, or click to add a point";
  readonly needsOverview = true;
  readonly card: HTMLElement;
  private readonly verdict = html("div", { class: "verdict", role: "status" });
  private readonly line = new Overlay(this.bench.stage);
  private readonly sweep = new Markers(this.bench.simulation.frames);
  /** What each press added to the path, in the world. */
  private strokes: Vector3[][] = [];
  private latestCheck = 0;
  private offer!: FootprintOffer;
  private subscriptions: (() => void)[] = [];

  constructor(private readonly bench: Bench) {
    this.sweep.changed.listen(() => bench.stage.invalidate());
    const undo = button({}, () => this.replace(this.strokes.slice(0, -1)), "Undo");
    const clear = button({}, () => this.replace([]), "Clear");
    this.card = html("div", {}, this.verdict, html("div", { class: "actions" }, undo, clear));
    const { robots, chosenRobot } = bench.simulation;
    const first = robots.map(({ offer }) => offer.footprint).find(Boolean)!;
    chosenRobot.watch((robot) => this.follow(robot?.offer.footprint ?? this.offer ?? first));
  }

  /** Show one robot's checks, and send it what is drawn from now on. */
  private follow(offer: FootprintOffer): void {
    if (offer === this.offer) return;
    const { bridge } = this.bench.simulation;
    this.subscriptions.forEach((stop) => stop());
    this.offer = offer;
    this.replace([]);
    this.subscriptions = [
      bridge.subscribe(offer.markers_topic, "visualization_msgs/msg/MarkerArray", ({ markers }) => {
        this.sweep.update(markers);
      }),
      bridge.subscribe(offer.verdict_topic, "simrig_msgs/msg/FootprintVerdict", (verdict) => {
        if (!this.strokes.length) this.show(verdict);
      }),
    ];
  }

  hover(pointer: Pointer): boolean {
    return pointer.onFloor(this.offer.floor) !== null;
  }

  press(down: Pointer): Gesture | null {
    if (down.hasShift || !down.onFloor(this.offer.floor)) return null;
    const stroke: Vector3[] = [];
    let last = down;
    const extend = (spacing: number) => {
      const [point, end] = [last.onFloor(this.offer.floor), this.strokes.flat().at(-1)];
      if (!point || (end && end.distanceTo(point) < spacing)) return;
      stroke.push(point);
      this.draw();
    };
    this.strokes.push(stroke);
    extend(LEAST_SPACING);
    return {
      move: (pointer) => {
        last = pointer;
        extend(STROKE_SPACING);
      },
      finish: () => extend(STROKE_SPACING / 2),
      end: () => this.replace(this.strokes.filter(({ length }) => length)),
    };
  }

  private replace(strokes: Vector3[][]): void {
    this.strokes = strokes;
    this.draw();
    this.sweep.clear();
    void this.check(posesThrough(strokes.flat()));
  }

  private draw(): void {
    const points = this.strokes.flat();
    const curve = posesThrough(points).map(({ position }) => position);
    const [start] = points;
    const ends = curve.length || !start ? curve : [start, start.clone().setZ(start.z + 0.2)];
    this.line.show(lines(stripToPairs(ends), AMBER, 0.06));
  }

  private async check(poses: Pose[]): Promise<void> {
    const check = ++this.latestCheck;
    if (!poses.length) return this.say("", "No path yet", "Draw one on the ground.");
    this.say("", "Checking…", "");
    const header = { frame_id: FIXED_FRAME };
    const path = { header, poses: poses.map((pose) => ({ header, pose })) };
    try {
      const { verdict } = await this.bench.simulation.bridge.call<{ verdict: Verdict }>(
        this.offer.service,
        "simrig_msgs/srv/CheckPath",
        { path, heading: "given" },
      );
      if (check === this.latestCheck) this.show(verdict);
    } catch (error) {
      if (check === this.latestCheck) this.say("error", "error", (error as Error).message);
    }
  }

  private show({ outcome, message, clearance, distance, body, obstacle }: Verdict): void {
    const rows = facts({
      Clearance: outcome === "free" && clearance >= 0 ? `${clearance.toFixed(3)} m` : undefined,
      After: body && `${distance.toFixed(2)} m`,
      Body: body,
      Obstacle: obstacle,
    });
    const isAllSaid = rows.length > 0 && ["free", "collision"].includes(outcome);
    this.say(outcome, outcome, isAllSaid ? "" : message.replace(`${outcome}: `, ""));
    this.verdict.append(html("dl", {}, ...rows));
  }

  private say(outcome: string, title: string, text: string): void {
    this.verdict.dataset.outcome = outcome;
    this.verdict.replaceChildren(html("h2", {}, title), text && html("p", {}, text));
  }
}
