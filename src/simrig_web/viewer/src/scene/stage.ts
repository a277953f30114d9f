import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  NeutralToneMapping,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { Signal } from "../signal";
import { Sky } from "./sky";

const TOWARDS_SUN = new Vector3(0.55, -0.3, 0.85).normalize();
const SHADOW_PIXELS = 2048;

const LONGEST_REST_MS = 500;

/** The 3D canvas with its sky and light. It draws only after `invalidate`. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  /** The time for the active view to place the camera. */
  readonly beforeDraw = new Signal();
  readonly drawn = new Signal();
  private readonly renderer = new WebGLRenderer({ antialias: true });
  private readonly sun = new DirectionalLight(0xfff4e4, 2.1);
  private readonly sky: Sky;
  private readonly fog: Fog;
  private readonly isSoftware = isSoftwareRenderer(this.renderer);
  private isStale = false;
  private isDrawing = false;

  /** Throws if the browser has no WebGL. */
  constructor(world: Object3D, background?: string) {
    this.renderer.setPixelRatio(this.isSoftware ? 1 : Math.min(devicePixelRatio, 2));
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.camera.up.set(0, 0, 1);
    this.sky = new Sky(background);
    this.fog = this.scene.fog = new Fog(this.sky.haze);
    const ambient = new HemisphereLight(0xe4eeff, 0x8c8478, 1.35);
    ambient.position.set(0, 0, 1);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.sun.shadow.radius = 2;
    this.sun.shadow.camera.up.set(0, 0, 1);
    this.scene.add(world, this.sky, ambient, this.sun, this.sun.target);
    new ResizeObserver(() => this.invalidate()).observe(this.canvas);
    this.canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  /** Ask for a new picture. */
  invalidate(): void {
    this.isStale = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    void this.drawWhileStale().finally(() => (this.isDrawing = false));
  }

  /** Spend depth and shadow detail on what lies within `reach` metres of a point. */
  focus(centre: Vector3, reach: number): void {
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

  private async drawWhileStale(): Promise<void> {
    while (this.isStale) {
      await new Promise(requestAnimationFrame);
      const began = performance.now();
      this.draw();
      this.isStale = false;
      // Without a GPU, drawing takes the cores that Gazebo needs: rest for as long as it took.
      if (this.isSoftware) {
        await finished(this.renderer.getContext() as WebGL2RenderingContext);
        await sleep(Math.min(performance.now() - began, LONGEST_REST_MS));
      }
    }
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    const ratio = this.renderer.getPixelRatio();
    const isSized =
      this.canvas.width === Math.floor(width * ratio) &&
      this.canvas.height === Math.floor(height * ratio);
    if (!isSized) this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.beforeDraw.emit();
    this.camera.updateProjectionMatrix();
    this.sky.position.copy(this.camera.position);
    this.sky.scale.setScalar(0.9 * this.camera.far);
    this.renderer.render(this.scene, this.camera);
    this.drawn.emit();
  }
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Wait until all that was asked of WebGL is drawn. `render` returns long before that. */
async function finished(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await sleep(10);
  gl.deleteSync(fence);
}

function isSoftwareRenderer(renderer: WebGLRenderer): boolean {
  const gl = renderer.getContext();
  const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return /swiftshader|llvmpipe|software|basic render/i.test(String(gl.getParameter(name)));
}
