import { Euler, Group, MathUtils, type Object3D, Quaternion, Vector3 } from "three";
import type { Hit } from "../scene/markers";
import { axes } from "../scene/shapes";
import { facts, html, setChildren } from "../ui/dom";
import { fixed, limitsText, positionInWorld, positionText } from "../ui/units";
import { Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Tool } from "./tool";

const REFRESH_MS = 200;

/** Click a link to read its name, pose, mass and joint. */
export class Inspect implements Tool {
  readonly label = "Inspect";
  readonly icon = "inspect";
  readonly hint = "Pick a link to inspect it";
  readonly card = html("div", { hidden: true });
  private readonly axes = new Overlay(this.bench.stage);
  private timer = 0;

  constructor(private readonly bench: Bench) {}

  deactivate(): void {
    this.select(null);
  }

  click(pointer: Pointer): void {
    this.select(this.bench.simulation.markers.pick(pointer.caster));
  }

  private select(hit: Hit | null): void {
    const { simulation, stage, glow } = this.bench;
    clearInterval(this.timer);
    this.card.hidden = !hit;
    glow.show(hit ? simulation.markers.visualsOf(hit) : []);
    this.axes.show(null);
    if (!hit?.visual.parent) return;
    // A static link has no frame of its own: its visuals are placed in the world.
    const frame = hit.visual.parent === simulation.frames.root ? hit.visual : hit.visual.parent;
    const origin = new Group().add(axes(0.06 * hit.point.distanceTo(stage.camera.position)));
    if (frame === hit.visual) origin.applyMatrix4(frame.matrix);
    this.axes.show(origin, hit.visual.parent);
    this.describe(hit, frame);
    this.timer = setInterval(() => this.describe(hit, frame), REFRESH_MS);
  }

  private describe({ model, name }: Hit, frame: Object3D): void {
    const robot = this.bench.simulation.robotNamed(model);
    const joint = robot?.jointAbove(name);
    const mass = robot?.description.value.masses.get(name);
    const turn = new Euler().setFromQuaternion(frame.getWorldQuaternion(new Quaternion()), "ZYX");
    const degrees = [turn.x, turn.y, turn.z].map(MathUtils.radToDeg);
    const rows = facts({
      Model: model,
      Frame: frame.name || "world (static)",
      "x y z": positionInWorld(frame.getWorldPosition(new Vector3())),
      "r p y": degrees.map((angle) => `${fixed(angle, 1)}°`).join("  "),
      Mass: mass ? `${Number(mass.toPrecision(4))} kg` : undefined,
      Parent: joint?.parent,
      Joint: joint && `${joint.name} (${joint.type})`,
      At: joint?.isFree
        ? `${positionText(joint, robot!.positionOf(joint))} (${limitsText(joint)})`
        : undefined,
    });
    setChildren(this.card, html("h2", {}, name), html("dl", {}, ...rows));
  }
}
