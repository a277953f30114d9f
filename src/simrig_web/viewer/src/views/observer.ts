import { Box3, MathUtils, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import type { View } from "./view";

const FIELD_OF_VIEW = 42;
/** Where the camera stands, in the robot's frame: before a puppet, and behind what is driven. */
const IN_FRONT = new Vector3(0.82, -0.52, 0.24).normalize();
const BEHIND = new Vector3(-0.72, -0.56, 0.42).normalize();
/** In the world: x runs to the right, and y up the screen. */
const ABOVE = new Vector3(0, -0.3, 1).normalize();
/** Metres from the robot. In a view of more, it would be too small to draw a path for. */
const OVERVIEW_REACH = 15;
/** Metres of ground, from the top of the screen to the bottom. */
const LEAST_OVERVIEW = 8;
const TANGENT = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));

/** The 3D scene from a camera that orbits, and travels with a robot that is driven. */
export class Observer implements View {
  readonly label = "Observer";
  readonly icon = "orbit";
  readonly hint = "Drag to orbit";
  private readonly eye = this.stage.camera.clone();
  private readonly orbit = new OrbitControls(this.eye, this.stage.canvas);
  private isAimed = false;
  private isOverview = false;
  private followedAt: Vector3 | null = null;

  constructor(
    private readonly simulation: Simulation,
    private readonly stage: Stage,
    readonly element: HTMLElement,
  ) {
    this.eye.fov = FIELD_OF_VIEW;
    this.eye.position.copy(IN_FRONT).multiplyScalar(8);
    Object.assign(this.orbit, { enabled: false, minDistance: 0.05, maxDistance: 2000 });
    this.orbit.update();
    this.orbit.addEventListener("change", () => stage.invalidate());
    this.orbit.addEventListener("start", () => (this.isAimed = true));
    stage.placeCamera.listen(() => this.orbit.enabled && this.placeCamera());
    simulation.chosenRobot.watch(() => this.recentre(this.isOverview));
    for (const robot of simulation.robots) robot.description.watch(() => stage.invalidate());
  }

  enter(): void {
    this.orbit.enabled = true;
    this.stage.invalidate();
  }

  leave(): void {
    this.orbit.enabled = false;
  }

  /** Aim at the chosen robot, or down at the whole scene, as soon as all of it is there. */
  recentre(isOverview = false): void {
    this.isOverview = isOverview;
    this.isAimed = false;
    this.followedAt = null;
    this.stage.invalidate();
  }

  /** Look from one place at another, until `recentre`. */
  stand(place: Vector3, target: Vector3): void {
    this.lookAt(target, place.clone().sub(target));
    this.isAimed = this.isOverview = true;
  }

  private placeCamera(): void {
    if (!this.isAimed) this.isAimed = this.isOverview ? this.aimAtAll() : this.aimAtRobot();
    if (this.isAimed && !this.isOverview) this.follow();
    const { camera } = this.stage;
    camera.fov = FIELD_OF_VIEW;
    camera.position.copy(this.eye.position);
    camera.quaternion.copy(this.eye.quaternion);
    this.stage.focus(this.orbit.target, this.orbit.getDistance());
  }

  /** Return whether the aim is final: parts of the robot may still be on their way. */
  private aimAtRobot(): boolean {
    const { chosenRobot, frames, markers } = this.simulation;
    const robot = chosenRobot.value;
    if (!robot || !frames.isPlaced(robot.rootFrame)) return false;
    const bounds = markers.boundsOf(robot.name);
    if (bounds.isEmpty()) return false;
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    const ahead = new Vector3().setFromMatrixColumn(robot.rootFrame.matrixWorld, 0);
    const direction = (robot.isMobile ? BEHIND : IN_FRONT).clone();
    direction.applyAxisAngle(this.eye.up, Math.atan2(ahead.y, ahead.x));
    const distance = radius / TANGENT / Math.min(1, 1.3 * this.stage.camera.aspect);
    return this.lookAt(center, direction.multiplyScalar(distance * (robot.isMobile ? 2.3 : 1.4)));
  }

  private aimAtAll(): boolean {
    const { markers, robots, chosenRobot } = this.simulation;
    const sent = [chosenRobot.value, ...robots].find((r) => r?.offer.footprint || r?.offer.go_to);
    const centre = sent?.rootFrame.getWorldPosition(new Vector3()) ?? new Vector3();
    const near = new Box3(centre.clone(), centre.clone()).expandByScalar(OVERVIEW_REACH);
    const bounds = markers.boundsOfAll().intersect(near);
    if (bounds.isEmpty()) return false;
    const { x, y } = bounds.getSize(new Vector3());
    const height = Math.max(LEAST_OVERVIEW, y, x / this.stage.camera.aspect);
    const offset = ABOVE.clone().multiplyScalar((0.75 * height) / TANGENT);
    return this.lookAt(bounds.getCenter(new Vector3()).setZ(centre.z), offset);
  }

  private lookAt(target: Vector3, offset: Vector3): boolean {
    this.orbit.target.copy(target);
    this.eye.position.addVectors(target, offset);
    this.orbit.update();
    return this.simulation.isComplete;
  }

  private follow(): void {
    const robot = this.simulation.chosenRobot.value;
    if (!robot?.isMobile) return;
    const position = robot.rootFrame.getWorldPosition(new Vector3());
    const step = position.clone().sub(this.followedAt ?? position);
    this.followedAt = position;
    this.orbit.target.add(step);
    this.eye.position.add(step);
  }
}
