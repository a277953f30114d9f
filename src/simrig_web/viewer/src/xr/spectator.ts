import { Mesh, Raycaster, type Ray, RingGeometry, Sphere, Vector3 } from "three";
import { surface } from "../scene/shapes";
import { AMBER, Overlay } from "../tools/overlay";
import { RayPointer } from "../tools/pointer";
import type { Bench } from "../tools/tool";
import type { Hand } from "./hands";
import type { Room } from "./room";

const SNAP_TURN = Math.PI / 6;
const FARTHEST_JUMP = 60;

/** Radians from a robot's ahead, at which a place to stand is looked for. */
const BEARINGS = [0, -0.7, 0.7, -1.5, 1.5, Math.PI];

/** Metres above the robot's underside. Anything higher is furniture, and no floor. */
const STEP = 0.25;

/** Of a stick's way: to aim or turn, and to have let go. */
const [PUSHED, RELEASED] = [0.6, 0.2];

/** The user as themselves, standing in the scene. */
export class Spectator {
  /** Whether the next press picks a place to go to, as a hand with no stick needs. */
  isChoosingPlace = false;
  private readonly mark = new Overlay(this.bench.stage);
  private readonly ring = new Mesh(new RingGeometry(0.2, 0.26, 40), surface(AMBER));
  private stickRole: "aiming" | "turned" | null = null;

  /** Stand before the chosen robot, and face it. */
  constructor(
    private readonly bench: Bench,
    private readonly room: Room,
  ) {
    const { markers, chosenRobot } = bench.simulation;
    const robot = chosenRobot.value;
    const bounds = markers.boundsOf(robot?.name ?? "");
    const { center, radius } = bounds.isEmpty()
      ? new Sphere(new Vector3(), 1)
      : bounds.getBoundingSphere(new Sphere());
    const places = BEARINGS.map((bearing) => {
      const heading = (robot?.heading ?? 0) + bearing;
      const place = new Vector3(Math.cos(heading), Math.sin(heading), 0)
        .multiplyScalar(radius + 1.2)
        .add(center);
      const ground = markers.pick(
        new Raycaster(place.setZ(center.z + radius), new Vector3(0, 0, -1)),
      );
      return { heading, feet: ground?.point ?? place.setZ(0) };
    });
    const { heading, feet } =
      places.find((each) => each.feet.z < bounds.min.z + STEP) ?? places[0]!;
    room.putFeet(feet, heading + Math.PI - room.headYaw);
    this.mark.show(this.ring);
    this.ring.visible = false;
  }

  /** Pushed forward, the stick aims, and jumps when it is let go. Pushed aside, it turns. */
  steer({ stick, ray }: Hand): void {
    if (stick.length() < RELEASED) {
      if (this.stickRole === "aiming") this.jump(ray);
      this.stickRole = null;
    } else if (!this.stickRole && stick.y > PUSHED) {
      this.stickRole = "aiming";
    } else if (!this.stickRole && Math.abs(stick.x) > PUSHED) {
      this.stickRole = "turned";
      this.room.putHead(this.room.headInWorld, this.room.heading - Math.sign(stick.x) * SNAP_TURN);
    }
    if (this.stickRole === "aiming") this.aim(ray);
  }

  aim(ray: Ray): void {
    const place = this.placeOn(ray);
    this.ring.visible = place !== null;
    if (place) this.ring.position.copy(place);
  }

  jump(ray: Ray): void {
    const place = this.placeOn(ray);
    if (place) this.room.putFeet(place);
    this.hold();
  }

  hold(): void {
    this.ring.visible = this.isChoosingPlace = false;
    this.stickRole = null;
  }

  leave(): void {
    this.mark.show(null);
  }

  private placeOn(ray: Ray): Vector3 | null {
    const { simulation } = this.bench;
    const pointer = new RayPointer(ray);
    const hit = simulation.markers.pick(
      pointer.caster,
      ({ model }) => !simulation.robotNamed(model),
    );
    const place = hit?.point ?? pointer.onFloor(0);
    return place && place.distanceTo(ray.origin) < FARTHEST_JUMP ? place : null;
  }
}
