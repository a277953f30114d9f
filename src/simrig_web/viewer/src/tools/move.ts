import { facts, html } from "../ui/dom";
import { positionInWorld } from "../ui/units";
import { Carrying } from "./carrying";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

/** Carry a robot over the ground, or lift it. */
export class Move implements Tool {
  readonly label = "Move";
  readonly icon = "move";
  readonly hint = "Drag the robot to slide or lift it";
  readonly keysHint = ". Shift lifts too";
  private readonly carrying = new Carrying(this.bench.simulation);
  private readonly readout = html("div");
  readonly card = html("div", {}, this.readout, this.carrying.buttons);

  constructor(private readonly bench: Bench) {}

  hover(pointer: Pointer): boolean {
    const { simulation, glow } = this.bench;
    const model = simulation.markers.pick(pointer.caster)?.model;
    const isMovable = Boolean(simulation.robotNamed(model)?.offer.position_topic);
    glow.show(isMovable ? simulation.markers.visualsOf({ model }) : []);
    return isMovable;
  }

  press(down: Pointer): Gesture | null {
    const { simulation } = this.bench;
    const hit = simulation.markers.pick(down.caster);
    const robot = simulation.robotNamed(hit?.model);
    if (!hit || !robot?.offer.position_topic) return null;
    const [start, shiftAt] = [robot.position, this.carrying.grip(hit, down)];
    return {
      begin: () => simulation.beginPosing(robot, [], true),
      move: (pointer) => {
        const position = shiftAt(pointer).add(start);
        robot.place(position);
        const rows = facts({ "x y z": positionInWorld(position) });
        this.readout.replaceChildren(html("h2", {}, robot.name), html("dl", {}, ...rows));
      },
      end: () => this.readout.replaceChildren(),
    };
  }
}
