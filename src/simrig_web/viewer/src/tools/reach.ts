import { Mesh, SphereGeometry, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import { surface } from "../scene/shapes";
import { facts, html } from "../ui/dom";
import { fixed, positionInWorld } from "../ui/units";
import { AMBER, Overlay } from "./overlay";
import type { Pointer } from "./pointer";
import type { Bench, Gesture, Tool } from "./tool";

/** Goals that come this often are one stream, which the robot follows without jumps. */
const REPEAT_MS = 150;

/** Drag a hand, a foot or any other link, and the joints above it follow. */
export class Reach implements Tool {
  readonly label = "Reach";
  readonly icon = "reach";
  readonly hint = "Drag a hand or a foot, and its limb follows";
  readonly card = html("div", { hidden: true });
  private readonly goal = new Overlay(this.bench.stage);

  constructor(private readonly bench: Bench) {}

  hover(pointer: Pointer): boolean {
    const grip = this.gripAt(pointer);
    this.bench.glow.show(grip ? this.bench.simulation.markers.visualsOf(grip.hit) : []);
    return grip !== null;
  }

  press(down: Pointer): Gesture | null {
    const grip = this.gripAt(down);
    if (!grip) return null;
    const { robot, link, hit } = grip;
    const frame = robot.frameOf(link);
    const offset = frame.getWorldPosition(new Vector3()).sub(hit.point);
    const radius = 0.008 * hit.point.distanceTo(down.caster.ray.origin);
    const ball = new Mesh(new SphereGeometry(radius), surface(AMBER));
    let timer = 0;
    const send = () => {
      clearTimeout(timer);
      timer = setTimeout(send, REPEAT_MS);
      robot.reach(link, robot.rootFrame.worldToLocal(ball.position.clone()));
      const miss = frame.getWorldPosition(new Vector3()).distanceTo(ball.position);
      const rows = facts({
        Goal: positionInWorld(ball.position),
        Off: `${fixed(1000 * miss, 0)} mm`,
      });
      this.card.replaceChildren(html("h2", {}, link), html("dl", {}, ...rows));
    };
    return {
      begin: () => {
        this.bench.simulation.beginPosing(robot, robot.jointsAbove(link));
        this.goal.show(ball);
        this.card.hidden = false;
      },
      move: (pointer) => {
        ball.position.copy(pointer.carry(down, hit.point)).add(offset);
        this.bench.stage.invalidate();
        send();
      },
      end: () => {
        clearTimeout(timer);
        this.goal.show(null);
        this.card.hidden = true;
      },
    };
  }

  private gripAt(pointer: Pointer) {
    const hit = this.bench.simulation.markers.pick(pointer.caster);
    const robot = this.bench.simulation.robotNamed(hit?.model);
    if (!hit || !robot?.offer.reach_topic) return null;
    const link = carrierOf(robot, hit.name);
    const canMove = robot.jointsAbove(link).some((joint) => robot.isPosable(joint));
    return canMove ? { robot, link, hit } : null;
  }
}

/** Return the link itself, or for a finger its hand: to reach, a gripper must not open. */
function carrierOf(robot: Robot, link: string): string {
  const fingers = robot.offer.hands?.flatMap((hand) => hand.fingers.map(({ joint }) => joint));
  const knuckle = robot.jointsAbove(link).findLast((j) => j.mimic || fingers?.includes(j.name));
  return knuckle?.parent ?? link;
}
