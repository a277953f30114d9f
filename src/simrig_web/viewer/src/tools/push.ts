import { Vector3 } from "three";
import type { Robot } from "../ros/robot";
import type { Hit } from "../scene/markers";
import { arrow } from "../scene/shapes";
import { facts, html } from "../ui/dom";
import { notify, notifyOf } from "../ui/notices";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

const DURATION_MS = 200;

/** In m/s², for an arrow as long as the robot: the same drag then suits a toy and a truck. */
const FULL_ACCELERATION = 10;

/** In clicks' slacks. A shorter arrow is a slip of the hand, or has been taken back. */
const LEAST_DRAG = 3;

/** Draw an arrow from a link, and let go to push the link that way. */
export class Push implements Tool {
  readonly label = "Push";
  readonly icon = "push";
  readonly hint = "Drag an arrow from a link, and let go to push";
  readonly card = html("div", { hidden: true });
  private readonly arrow = new Overlay(this.bench.stage);
  private readonly senders = new Map<Robot | undefined, (message: object) => void>();

  constructor(private readonly bench: Bench) {
    const { robots, bridge } = bench.simulation;
    for (const robot of robots) {
      const topic = robot.offer.force_topic;
      const type = "roboy_communication_simulation/msg/ExternalForce";
      if (topic) this.senders.set(robot, bridge.publisher(topic, type));
    }
  }

  hover(pointer: Pointer): boolean {
    const { simulation, glow } = this.bench;
    const hit = simulation.markers.pick(pointer.caster);
    const isPushable = hit !== null && this.senders.has(simulation.robotNamed(hit.model));
    glow.show(isPushable ? simulation.markers.visualsOf(hit) : []);
    return isPushable;
  }

  press(down: Pointer): Gesture | null {
    const { simulation, stage } = this.bench;
    const hit = simulation.markers.pick(down.caster);
    const robot = simulation.robotNamed(hit?.model);
    if (!hit || !robot || !this.senders.has(robot)) return null;
    const size = simulation.markers.boundsOf(robot.name).getSize(new Vector3()).length();
    const newtonsAMetre = (FULL_ACCELERATION * (robot.mass || 1)) / size;
    const inLink = robot.frameOf(hit.name).worldToLocal(hit.point.clone());
    const width = 0.006 * hit.point.distanceTo(stage.camera.position);
    const force = new Vector3();
    return {
      move: (pointer) => {
        const isMeant = pointer.strayFrom(down) > LEAST_DRAG;
        const tip = isMeant ? pointer.carry(down, hit.point) : hit.point;
        force.subVectors(tip, hit.point).multiplyScalar(newtonsAMetre);
        this.arrow.show(isMeant ? arrow(hit.point, tip, AMBER, width) : null);
        const rows = facts({ Force: `${force.length().toFixed(1)} N for ${DURATION_MS} ms` });
        this.card.replaceChildren(html("h2", {}, hit.name), html("dl", {}, ...rows));
        this.card.hidden = false;
      },
      finish: () => {
        if (force.length() > 0) this.push(robot, hit, inLink, force).catch(notifyOf);
      },
      end: () => {
        this.arrow.show(null);
        this.card.hidden = true;
      },
    };
  }

  private async push(robot: Robot, { name }: Hit, point: Vector3, force: Vector3): Promise<void> {
    // Gazebo would keep each push for its next step, and then apply them all at once.
    if (this.bench.simulation.isPaused.value) return notify("The run is paused: resume it to push");
    if (robot.isHeld.value && robot.offer.hold_service) {
      await this.bench.simulation.bridge.command(robot.offer.hold_service, false);
      notify(`${robot.name} is released, since a held robot cannot be pushed`);
    }
    const { x: f_x, y: f_y, z: f_z } = force;
    const { x, y, z } = point;
    this.senders.get(robot)?.({ name, x, y, z, f_x, f_y, f_z, duration: DURATION_MS });
  }
}
