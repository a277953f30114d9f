import { CylinderGeometry, Group, Raycaster, SphereGeometry, Vector3 } from "three";
import { RayPointer } from "../tools/pointer";
import type { Press, Toolbox } from "../tools/toolbox";
import type { Hand } from "./hands";
import type { Key } from "./key";
import { Ink, plate } from "./plate";
import type { Room } from "./room";
import type { Spectator } from "./spectator";

/** Of the trigger's way: to press, and to let go. */
const [PULLED, RELEASED] = [0.7, 0.4];

const BEAM_LENGTH = 4;
const HOVER_MS = 150;

/** One hand's ray, and what its trigger does with it: press a key, pick a place, or work a tool. */
export class Wand extends Group {
  /** The key that it points at. */
  target: Key | null = null;
  /** Whether its trigger is busy with a key, and so not the robot's. */
  isPointing = false;
  /** As it was last read. */
  hand: Hand | undefined;
  private readonly beam = plate(
    new CylinderGeometry(0.0015, 0.0015, 1, 6).rotateX(Math.PI / 2).translate(0, 0, 0.5),
    Ink.accent,
    2,
  );
  private press: Press | null = null;
  /** A trigger that is found pulled presses nothing. */
  private isPulled = true;
  private hoveredAt = 0;

  constructor(private readonly toolbox: Toolbox) {
    super();
    this.add(this.beam, plate(new SphereGeometry(0.012), Ink.text, 2));
  }

  /** Only a `spectator` works the tools. */
  update(hand: Hand, keys: Key[], room: Room, spectator: Spectator | null): void {
    const caster = new Raycaster(hand.ray.origin, hand.ray.direction);
    const distances = keys.map((key) =>
      this.press || hand.isClutching ? Infinity : key.distanceOn(caster),
    );
    const nearest = Math.min(...distances);
    const wasPulled = this.isPulled;
    this.hand = hand;
    this.target = nearest < Infinity ? keys[distances.indexOf(nearest)]! : null;
    this.isPulled = hand.trigger > (wasPulled ? RELEASED : PULLED);
    this.isPointing = this.target !== null || (this.isPointing && hand.trigger > 0);

    this.visible = true;
    this.position.copy(room.worldToLocal(hand.ray.origin.clone()));
    this.lookAt(hand.ray.at(1, new Vector3()));
    this.beam.visible = Boolean(spectator || this.target);
    this.beam.scale.z = Math.min(nearest, BEAM_LENGTH);

    const isPressed = this.isPulled && !wasPulled;
    if (this.press) this.carryOn(hand);
    else if (this.target) isPressed && this.target.command.run?.();
    else if (spectator) this.point(hand, spectator, isPressed);
  }

  /** Its hand is lost, so what it had begun is cancelled. */
  hold(): void {
    this.press?.end(false);
    this.press = this.target = null;
    this.hand = undefined;
    this.isPulled = true;
    this.visible = this.isPointing = false;
  }

  private carryOn({ ray }: Hand): void {
    if (this.isPulled) return this.press?.move(new RayPointer(ray));
    this.press?.end(true);
    this.press = null;
  }

  private point({ ray, side }: Hand, spectator: Spectator, isPressed: boolean): void {
    if (isPressed) {
      if (spectator.isChoosingPlace) spectator.jump(ray);
      else this.press = this.toolbox.press(new RayPointer(ray));
    } else if (side !== "left" && performance.now() - this.hoveredAt > HOVER_MS) {
      this.hoveredAt = performance.now();
      if (spectator.isChoosingPlace) spectator.aim(ray);
      else this.toolbox.hover(new RayPointer(ray));
    }
  }
}
