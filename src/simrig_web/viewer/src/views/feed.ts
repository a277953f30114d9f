import type { Bridge } from "../ros/bridge";
import type { Image } from "../ros/messages";
import { Signal } from "../signal";
import { html } from "../ui/dom";
import { drawIcon, type IconName } from "../ui/icons";
import { toRgba } from "./pixels";
import type { View } from "./view";

const NEWEST_IMAGE = { compression: "cbor", queue_length: 1, throttle_rate: 15 } as const;

/** After this long with no JPEG, raw frames are asked for again. */
const JPEG_PATIENCE_MS = 2000;

export interface FeedSource {
  name: string;
  image_topic: string;
  compressed_topic?: string;
}

interface Frame {
  encoding: string;
  decode(): Promise<ImageBitmap | ImageData>;
}

/** A camera's pictures. It subscribes only while shown, and prefers JPEG, which is smaller. */
export class Feed implements View {
  readonly drawn = new Signal();
  readonly element: HTMLElement;
  private readonly canvas = html("canvas", { hidden: true });
  private readonly notice = html("p");
  private readonly caption = html("span");
  private readonly choice = html("select", { "aria-label": "Camera" });
  private source: FeedSource;
  private stopRaw?: () => void;
  private stopJpeg?: () => void;
  private patience = 0;
  private waiting: Frame | null = null;
  private isPainting = false;

  constructor(
    readonly label: string,
    readonly icon: IconName,
    readonly hint: string,
    private readonly bridge: Bridge,
    private readonly sources: [FeedSource, ...FeedSource[]],
  ) {
    this.source = sources[0];
    this.choice.hidden = sources.length < 2;
    this.choice.append(...sources.map(({ name }) => html("option", {}, name)));
    this.choice.addEventListener("change", () => this.choose(this.choice.selectedIndex));
    this.element = html(
      "div",
      { class: "feed" },
      this.canvas,
      html("div", { class: "feed-notice" }, drawIcon("camera"), this.notice),
      html("div", { class: "feed-caption" }, this.choice, this.caption),
    );
  }

  /** The index of the source that it shows. */
  get chosen(): number {
    return this.sources.indexOf(this.source);
  }

  choose(index: number): void {
    const wasShown = this.element.isConnected;
    if (wasShown) this.leave();
    this.source = this.sources[index]!;
    this.choice.selectedIndex = index;
    if (wasShown) this.enter();
  }

  enter(): void {
    const { image_topic, compressed_topic } = this.source;
    this.say(`Waiting for a picture on ${image_topic}`);
    this.listenToRaw();
    if (compressed_topic) {
      const type = "sensor_msgs/msg/CompressedImage";
      const receive = ({ data }: { data: BlobPart }) => this.onJpeg(data);
      this.stopJpeg = this.bridge.subscribe(compressed_topic, type, receive, NEWEST_IMAGE);
    }
  }

  leave(): void {
    clearTimeout(this.patience);
    this.stopRaw?.();
    this.stopJpeg?.();
    this.stopRaw = this.stopJpeg = undefined;
    this.waiting = null;
  }

  private listenToRaw(): void {
    const { image_topic } = this.source;
    const receive = (image: Image) => {
      const decode = async () => new ImageData(toRgba(image), image.width);
      void this.paint({ encoding: image.encoding, decode });
    };
    const type = "sensor_msgs/msg/Image";
    this.stopRaw = this.bridge.subscribe(image_topic, type, receive, NEWEST_IMAGE);
  }

  private onJpeg(data: BlobPart): void {
    this.stopRaw?.();
    this.stopRaw = undefined;
    clearTimeout(this.patience);
    this.patience = setTimeout(() => this.listenToRaw(), JPEG_PATIENCE_MS);
    void this.paint({ encoding: "compressed", decode: () => createImageBitmap(new Blob([data])) });
  }

  /** Of the frames that come while one is being decoded, only the newest is kept. */
  private async paint(newest: Frame): Promise<void> {
    this.waiting = newest;
    if (this.isPainting) return;
    this.isPainting = true;
    while (this.waiting) {
      const frame: Frame = this.waiting;
      this.waiting = null;
      try {
        this.show(await frame.decode(), frame.encoding);
      } catch (error) {
        this.say(`A picture cannot be shown: ${(error as Error).message}`);
      }
    }
    this.isPainting = false;
  }

  private show(picture: ImageBitmap | ImageData, encoding: string): void {
    const { width, height } = picture;
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    const context = this.canvas.getContext("2d")!;
    if (picture instanceof ImageData) {
      context.putImageData(picture, 0, 0);
    } else {
      context.drawImage(picture, 0, 0);
      picture.close();
    }
    this.canvas.hidden = false;
    this.caption.textContent = `${this.source.image_topic} · ${width} × ${height} · ${encoding}`;
    this.drawn.emit();
  }

  private say(text: string): void {
    this.canvas.hidden = true;
    this.notice.textContent = text;
    this.caption.textContent = this.source.image_topic;
  }
}
