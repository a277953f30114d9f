import { NeutralToneMapping, WebGLRenderer } from "three";

const LONGEST_REST_MS = 500;

/** The renderer, and the canvas on the page that shows its pictures. */
export class Display {
  private readonly isSoftware = rendersInSoftware();
  readonly renderer = new WebGLRenderer({
    antialias: true,
    preserveDrawingBuffer: this.isSoftware,
  });
  /**
   * In software, a copy. A browser freezes the page until a canvas on it is drawn, which can take a
   * second, and a robot whose page is frozen is stopped.
   */
  readonly canvas = this.isSoftware ? document.createElement("canvas") : this.renderer.domElement;

  /** Throws if the browser has no WebGL. */
  constructor() {
    this.renderer.setPixelRatio(this.isSoftware ? 1 : Math.min(devicePixelRatio, 2));
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
  }

  /** Take the size that the page gives it. Return its width over its height, or null if it has none. */
  fit(): number | null {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return null;
    const [{ domElement }, ratio] = [this.renderer, this.renderer.getPixelRatio()];
    const isSized =
      domElement.width === Math.floor(width * ratio) &&
      domElement.height === Math.floor(height * ratio);
    if (!isSized) this.renderer.setSize(width, height, false);
    return width / height;
  }

  /** Return a JPEG, as a data URL, of what `draw` renders at this size in pixels. */
  capture([width, height]: [number, number], draw: () => void): string {
    this.renderer.setPixelRatio(1);
    this.renderer.setSize(width, height, false);
    draw();
    return this.renderer.domElement.toDataURL("image/jpeg", 0.97);
  }

  /** Return once what was last rendered is on the page. */
  async show(): Promise<void> {
    if (!this.isSoftware) return;
    await finished(this.renderer.getContext() as WebGL2RenderingContext);
    const { domElement } = this.renderer;
    if (this.renderer.xr.enabled) return;
    if (this.canvas.width !== domElement.width) this.canvas.width = domElement.width;
    if (this.canvas.height !== domElement.height) this.canvas.height = domElement.height;
    this.canvas.getContext("2d")?.drawImage(domElement, 0, 0);
  }

  /** Without a GPU, drawing takes the cores that Gazebo needs: rest for as long as it took. */
  async rest(milliseconds: number): Promise<void> {
    if (this.isSoftware) await sleep(Math.min(milliseconds, LONGEST_REST_MS));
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

function rendersInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return false;
  const key = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  const name = String(gl.getParameter(key));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}
