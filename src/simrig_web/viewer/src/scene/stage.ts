import {
  type Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Vector3,
} from "three";
import { Signal } from "../signal";
import { Display } from "./display";
import { Sky } from "./sky";

const TOWARDS_SUN = new Vector3(0.55, -0.3, 0.85).normalize();
const SHADOW_PIXELS = 2048;
const [SUNLIGHT, SKYLIGHT, WATERLIGHT] = [0xfff4e4, 0xe4eeff, 0x9fd8e6];

/** Metres that one can see under water. */
const MURK = 22;

/** The 3D canvas with its sky and light. It draws only after `invalidate`. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  /** The time for the active view to place the camera, unless a headset does. */
  readonly placeCamera = new Signal();
  /** The camera has its place for this picture. */
  readonly beforeDraw = new Signal();
  readonly drawn = new Signal();
  /** What the camera looks at. */
  readonly centre = new Vector3();
  private readonly display = new Display();
  private readonly renderer = this.display.renderer;
  private readonly sun = new DirectionalLight(SUNLIGHT, 2.1);
  private readonly ambient = new HemisphereLight(SKYLIGHT, 0x8c8478, 1.35);
  private readonly sky: Sky;
  private readonly fog: Fog;
  private isStale = false;
  private isDrawing = false;

  /** Throws if the browser has no WebGL. */
  constructor(world: Object3D, background?: string) {
    this.camera.up.set(0, 0, 1);
    this.sky = new Sky(background);
    this.fog = this.scene.fog = new Fog(this.sky.haze);
    this.ambient.position.set(0, 0, 1);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.sun.shadow.radius = 2;
    this.sun.shadow.camera.up.set(0, 0, 1);
    this.scene.add(world, this.sky, this.ambient, this.sun, this.sun.target);
    new ResizeObserver(() => this.invalidate()).observe(this.canvas);
    this.renderer.domElement.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get canvas(): HTMLCanvasElement {
    return this.display.canvas;
  }

  /** Ask for a new picture. */
  invalidate(): void {
    this.isStale = true;
    if (this.isDrawing || this.renderer.xr.enabled) return;
    this.isDrawing = true;
    void this.drawWhileStale().finally(() => (this.isDrawing = false));
  }

  /** Spend depth and shadow detail on what lies within `reach` metres of a point. */
  focus(centre: Vector3, reach: number): void {
    this.centre.copy(centre);
    this.camera.near = reach / 100;
    this.fog.near = 8 + 3 * reach;
    this.fog.far = 45 + 10 * reach;
    this.camera.far = Math.max(500, 2 * this.fog.far);

    // In steps of size, and of whole shadow pixels, so that shadows do not crawl.
    const half = 1.5 ** Math.ceil(Math.log(1.2 * reach) / Math.log(1.5));
    const pixel = (2 * half) / SHADOW_PIXELS;
    const { shadow, target } = this.sun;
    const turn = shadow.camera.quaternion;
    target.position.copy(centre).applyQuaternion(turn.clone().invert());
    target.position.divideScalar(pixel).round().multiplyScalar(pixel).applyQuaternion(turn);
    this.sun.position.copy(target.position).addScaledVector(TOWARDS_SUN, 3 * half);
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half });
    Object.assign(shadow.camera, { near: 0, far: 6 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 2.5 * pixel;
  }

  /** Fill this picture with water of a colour, or with air. Call it after `focus`. */
  submerge(water: Color | null): void {
    this.sky.visible = !water;
    this.scene.background = water;
    this.fog.color.copy(water ?? this.sky.haze);
    this.sun.color.set(water ? WATERLIGHT : SUNLIGHT);
    this.ambient.color.set(water ? WATERLIGHT : SKYLIGHT);
    if (water) Object.assign(this.fog, { near: -0.2 * MURK, far: MURK });
  }

  /**
   * Draw for a headset until its session ends. `room` is the user's floor, and is placed in the
   * world by `onFrame`, which must put `camera` at the user's head too.
   */
  async present(
    session: XRSession,
    room: Object3D,
    onFrame: (frame: XRFrame, space: XRReferenceSpace) => void,
  ): Promise<void> {
    const { renderer } = this;
    const eyes = new PerspectiveCamera(undefined, undefined, 0.04, 600);
    const ended = new Promise((resolve) => session.addEventListener("end", resolve));
    renderer.xr.enabled = true;
    try {
      await renderer.xr.setSession(session);
      this.scene.add(room.add(eyes));
      renderer.setAnimationLoop((_, frame?: XRFrame) => {
        const space = renderer.xr.getReferenceSpace();
        if (!frame || !space) return;
        onFrame(frame, space);
        this.render(eyes);
        this.drawn.emit();
      });
      await ended;
    } finally {
      renderer.setAnimationLoop(null);
      renderer.xr.enabled = false;
      room.removeFromParent();
      this.invalidate();
    }
  }

  /** Return a picture of this size, as a data URL. The canvas need not be on the page. */
  still(size: [number, number]): string {
    return this.display.capture(size, () => this.draw(size[0] / size[1]));
  }

  private draw(aspect: number): void {
    this.camera.aspect = aspect;
    this.placeCamera.emit();
    this.camera.updateProjectionMatrix();
    this.render(this.camera);
  }

  private async drawWhileStale(): Promise<void> {
    while (this.isStale) {
      await new Promise(requestAnimationFrame);
      const began = performance.now();
      const aspect = this.renderer.xr.enabled ? null : this.display.fit();
      if (aspect) this.draw(aspect);
      this.isStale = false;
      if (!aspect) return;
      await this.display.show();
      this.drawn.emit();
      await this.display.rest(performance.now() - began);
    }
  }

  private render(camera: PerspectiveCamera): void {
    this.beforeDraw.emit();
    this.sky.position.copy(this.camera.position);
    this.sky.scale.setScalar(0.9 * camera.far);
    this.renderer.render(this.scene, camera);
  }
}
