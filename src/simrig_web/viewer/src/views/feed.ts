import type { Bridge } from "../ros/bridge";
import type { Image } from "../ros/messages";
import { Signal } from "../signal";
import { choiceList, html, setText } from "../ui/dom";
import { drawIcon, type IconName } from "../ui/icons";
import { toRgba } from "./pixels";
import type { View } from "./view";

const NEWEST_IMAGE = { compression: "cbor", queue_length: 1, throttle_rate: 15 } as const;

/** After this long with no JPEG, raw frames are asked for again. */
const JPEG_PATIENCE_MS = 2000;

/** After this long with no frame, the picture is called old. */
const FRESH_MS = 3000;
const REFRESH_MS = 250;

interface Texts {
  label: string;
  icon: IconName;
  hint?: string;
  keysHint?: string;
  /** How to get a picture, for as long as there is none. */
  advice?: string;
}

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
  readonly label = this.texts.label;
  readonly icon = this.texts.icon;
  readonly hint = this.texts.hint ?? "";
  readonly keysHint = this.texts.keysHint;
  readonly drawn = new Signal();
  readonly element: HTMLElement;
  /** Hidden while there is no picture. */
  readonly canvas = html("canvas", { hidden: true });
  private readonly notice = html("p");
  private readonly caption = html("span");
  private readonly warning = html("strong", { role: "status" });
  private readonly choice: HTMLSelectElement;
  private source: FeedSource;
  private watchers = 0;
  private shownAt = 0;
  private refresh = 0;
  private stopRaw?: () => void;
  private stopJpeg?: () => void;
  private patience = 0;
  private waiting: Frame | null = null;
  private isPainting = false;

  /** `remark` returns what one should know of the picture just now, if anything. */
  constructor(
    private readonly texts: Texts,
    private readonly bridge: Bridge,
    private readonly sources: [FeedSource, ...FeedSource[]],
    private readonly remark: () => string = () => "",
  ) {
    this.source = sources[0];
    this.choice = choiceList(
      "Camera",
      sources.map(({ name }) => name),
      (index) => this.choose(index),
    );
    this.choice.hidden = sources.length < 2;
    this.element = html(
      "div",
      { class: "feed" },
      this.canvas,
      html("div", { class: "feed-notice" }, drawIcon("camera"), this.notice),
      html("div", { class: "feed-caption" }, this.choice, this.caption, this.warning),
    );
  }

  /** The index of the source that it shows. */
  get chosen(): number {
    return this.sources.indexOf(this.source);
  }

  /** Why there is no picture, or why it is not to be trusted. Empty if all is well. */
  get status(): string {
    const age = performance.now() - this.shownAt;
    if (this.canvas.hidden) return this.notice.textContent ?? "";
    return (
      this.remark() || (age > FRESH_MS ? `This picture is ${Math.floor(age / 1000)} s old` : "")
    );
  }

  choose(index: number): void {
    if (this.watchers) this.unsubscribe();
    this.source = this.sources[index]!;
    this.choice.selectedIndex = index;
    if (this.watchers) this.subscribe();
  }

  /** The page and a headset's screen may each enter, and must each leave. */
  enter(): void {
    if (!this.watchers++) this.subscribe();
  }

  leave(): void {
    if (!--this.watchers) this.unsubscribe();
  }

  private subscribe(): void {
    const { image_topic, compressed_topic } = this.source;
    this.say(`Waiting for a picture on ${image_topic}. ${this.texts.advice ?? ""}`);
    const warn = () => setText(this.warning, this.canvas.hidden ? this.remark() : this.status);
    this.refresh = setInterval(warn, REFRESH_MS);
    this.listenToRaw();
    if (compressed_topic) {
      const type = "sensor_msgs/msg/CompressedImage";
      const receive = ({ data }: { data: BlobPart }) => this.onJpeg(data);
      this.stopJpeg = this.bridge.subscribe(compressed_topic, type, receive, NEWEST_IMAGE);
    }
  }

  private unsubscribe(): void {
    clearInterval(this.refresh);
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
    this.shownAt = performance.now();
    this.caption.textContent = `${this.source.image_topic} · ${width} × ${height} · ${encoding}`;
    this.drawn.emit();
  }

  private say(text: string): void {
    this.canvas.hidden = true;
    this.notice.textContent = text;
    this.caption.textContent = this.source.image_topic;
  }
}
