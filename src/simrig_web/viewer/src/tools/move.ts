import { Quaternion, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import { facts, html } from "../ui/dom";
import { fixed } from "../ui/units";
import type { Bench, Gesture, Pointer, Tool } from "./tool";

const UP = new Vector3(0, 0, 1);

/** Below this sine, the level plane is seen so nearly edge on that a pixel would be metres. */
const LEAST_SLANT = 0.1;

/** Carry a robot over the ground, or lift it. */
export class Move implements Tool {
  readonly label = "Move";
  readonly icon = "move";
  readonly hint = "Drag the robot to move it, with Shift to lift it";
  readonly card = html("div", { hidden: true });
  private readonly senders = new Map<Robot | undefined, (message: object) => void>();

  constructor(private readonly bench: Bench) {
    const { robots, bridge } = bench.simulation;
    for (const robot of robots) {
      const topic = robot.offer.position_topic;
      const type = "roboy_communication_middleware/msg/Position";
      if (topic) this.senders.set(robot, bridge.publisher(topic, type));
    }
  }

  hover(pointer: Pointer): boolean {
    const { simulation, glow } = this.bench;
    const model = simulation.markers.pick(pointer.caster)?.model;
    const isMovable = this.senders.has(simulation.robotNamed(model));
    glow.show(isMovable ? simulation.markers.visualsOf({ model }) : []);
    return isMovable;
  }

  press(down: Pointer): Gesture | null {
    const hit = this.bench.simulation.markers.pick(down.caster);
    const robot = this.bench.simulation.robotNamed(hit?.model);
    const send = this.senders.get(robot);
    if (!hit || !robot || !send) return null;
    const held = hit.point.clone();
    const offset = modelPosition(robot).sub(held);
    let last = down;
    return {
      move: (pointer) => {
        held.add(step(held, last, pointer));
        last = pointer;
        const { x, y, z } = held.clone().add(offset);
        send({ x, y, z });
        const rows = facts({ "x y z": `${[x, y, z].map((each) => fixed(each, 3)).join("  ")} m` });
        this.card.replaceChildren(html("h2", {}, robot.name), html("dl", {}, ...rows));
        this.card.hidden = false;
      },
      end: () => (this.card.hidden = true),
    };
  }
}

/** Return where the model's own frame is, since that is what a Position places. */
function modelPosition({ rootFrame, offer }: Robot): Vector3 {
  const offset = new Vector3(...(offer.root_offset ?? [0, 0, 0]));
  const rootFromModel = new Quaternion(...(offer.root_rotation ?? [0, 0, 0, 1])).invert();
  offset.applyQuaternion(rootFrame.getWorldQuaternion(new Quaternion()).multiply(rootFromModel));
  return rootFrame.getWorldPosition(new Vector3()).sub(offset);
}

/** Return how far a held point goes when the pointer moves. */
function step(held: Vector3, from: Pointer, to: Pointer): Vector3 {
  const slants = [from, to].map(({ caster }) => Math.abs(caster.ray.direction.z));
  const isOnLevel = !to.hasShift && Math.min(...slants) > LEAST_SLANT;
  const [start, end] = [from, to].map((each) => each.onPlane(held, isOnLevel ? UP : undefined));
  if (!start || !end) return new Vector3();
  const way = end.sub(start);
  if (to.hasShift) return new Vector3(0, 0, way.z);
  const away = to.caster.ray.direction.clone().setZ(0).normalize();
  return way.addScaledVector(away, way.z).setZ(0);
}
