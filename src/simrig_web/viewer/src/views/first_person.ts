import { Euler, MathUtils, type Object3D, Quaternion, Vector3 } from "three";
import type { Robot } from "../ros/robot";
import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import { BODY_FROM_CAMERA, eyeOf, headOf, headTurner, perchOf } from "./head";
import { LOOK_KEYS_HINT, onLook } from "./look";
import type { View } from "./view";

/** Degrees from top to bottom, for a robot with no camera. */
const FIELD_OF_VIEW = 70;
const REACH = 4;
const MOST_PITCH = 1.5;

const OPTICAL_FROM_CAMERA = new Quaternion(1, 0, 0, 0);

/** The view has its name from the Roboy project, and keeps it for that robot. */
export function firstPersonLabel({ robots }: Simulation): string {
  return robots.length && robots.every(({ name }) => /roboy/i.test(name))
    ? "BeRoboy"
    : "First person";
}

/** The 3D scene through the chosen robot's camera, or from on top of one that has none. */
export class FirstPerson implements View {
  readonly label = firstPersonLabel(this.simulation);
  readonly icon = "eye";
  readonly hint = "Drag to look around";
  readonly keysHint = LOOK_KEYS_HINT;
  private isActive = false;
  /** Where a robot with no neck looks, from straight ahead. */
  private readonly gaze = new Euler(0, 0, 0, "ZYX");
  /** The viewpoint of a robot with no camera, in the frame that carries it. */
  private perch: Vector3 | null = null;
  private readonly fieldsOfView = new Map<Object3D | undefined, number>();

  constructor(
    private readonly simulation: Simulation,
    private readonly stage: Stage,
    readonly element: HTMLElement,
  ) {
    stage.placeCamera.listen(() => this.robot && this.placeCamera(this.robot));
    simulation.chosenRobot.watch(() => this.lookAhead());
    onLook(element, () => {
      if (!this.robot) return null;
      const turnHead = headTurner(this.robot, eyeOf(simulation, this.robot));
      return turnHead ?? ((left, up) => this.turnGaze(left, up));
    });
  }

  enter(): void {
    this.isActive = true;
    this.lookAhead();
  }

  leave(): void {
    this.isActive = false;
  }

  private get robot(): Robot | undefined {
    return this.isActive ? this.simulation.chosenRobot.value : undefined;
  }

  private lookAhead(): void {
    this.gaze.set(0, 0, 0);
    this.perch = null;
    this.stage.invalidate();
  }

  /** Ask only when it is needed, and once: Gazebo renders for as long as anybody listens. */
  private fieldOfView(eye: Object3D | undefined): number {
    const { scenario, frames, bridge } = this.simulation;
    const camera = scenario.cameras.find(({ frame }) => frames.get(frame) === eye);
    if (camera && !this.fieldsOfView.has(eye)) {
      this.fieldsOfView.set(eye, FIELD_OF_VIEW);
      const type = "sensor_msgs/msg/CameraInfo";
      const stop = bridge.subscribe(camera.info_topic, type, ({ height, k: [, , , , fy] }) => {
        stop();
        if (fy) this.fieldsOfView.set(eye, MathUtils.radToDeg(2 * Math.atan(height / 2 / fy)));
        this.stage.invalidate();
      });
    }
    return this.fieldsOfView.get(eye) ?? FIELD_OF_VIEW;
  }

  private turnGaze(left: number, up: number): void {
    this.gaze.z += left;
    this.gaze.y = MathUtils.clamp(this.gaze.y - up, -MOST_PITCH, MOST_PITCH);
    this.stage.invalidate();
  }

  private placeCamera(robot: Robot): void {
    const { camera } = this.stage;
    const eye = eyeOf(this.simulation, robot);
    const carrier = eye ?? headOf(robot);
    carrier.getWorldPosition(camera.position);
    carrier.getWorldQuaternion(camera.quaternion);
    if (eye) {
      camera.quaternion.multiply(OPTICAL_FROM_CAMERA).multiply(BODY_FROM_CAMERA.clone().invert());
    } else {
      this.perch ??= perchOf(this.simulation, robot);
      if (this.perch) carrier.localToWorld(camera.position.copy(this.perch));
    }
    camera.quaternion.multiply(new Quaternion().setFromEuler(this.gaze)).multiply(BODY_FROM_CAMERA);
    camera.fov = this.fieldOfView(eye);
    const ahead = camera.getWorldDirection(new Vector3()).multiplyScalar(REACH / 2);
    this.stage.focus(ahead.add(camera.position), REACH);
  }
}
