import { Group, PlaneGeometry, Vector3 } from "three";
import { discard } from "../scene/shapes";
import type { Feed } from "../views/feed";
import { plate, sheet, textureOf } from "./plate";
import type { Room } from "./room";

/** Metres: a screen's width, and its distance when it hangs aside and when it fills the view. */
const WIDTH = 0.7;
const [ASIDE, CLOSE] = [1.1, 0.55];

/** Radians from the user's first ahead. */
const BEARING = 0.95;

/** A camera's feed, hanging in the room. */
export class Screen extends Group {
  private readonly picture = plate(new PlaneGeometry(WIDTH, WIDTH), "#fff", -3);
  private label: Group | null = null;
  private text = "";
  private size = "";
  private isStale = true;
  private readonly stopWatching: () => void;

  /** `side` is 1 for the left, and -1 for the right. */
  constructor(
    readonly feed: Feed,
    private readonly side: number,
  ) {
    super();
    this.add(this.picture);
    this.stopWatching = feed.drawn.listen(() => (this.isStale = true));
    feed.enter();
  }

  /** Hang aside from `front`, a yaw in the room; or before the eyes, wherever they look. */
  update({ head }: Room, front: number, isClose: boolean): void {
    if (isClose) this.quaternion.copy(head.rotation);
    else this.rotation.set(0, front + this.side * BEARING, 0);
    this.position
      .copy(head.position)
      .add(new Vector3(0, 0, isClose ? -CLOSE : -ASIDE).applyQuaternion(this.quaternion));
    this.showPicture();
    const text = [this.feed.label, this.feed.status].filter(Boolean).join(": ");
    if (`${text} ${this.size}` !== this.text) this.showLabel(text);
  }

  close(): void {
    this.stopWatching();
    this.feed.leave();
  }

  private showPicture(): void {
    const { canvas } = this.feed;
    const { material, scale } = this.picture;
    this.picture.visible = !canvas.hidden;
    if (canvas.hidden || !this.isStale) return;
    this.isStale = false;
    // A texture keeps the size that it first had.
    if (this.size !== `${canvas.width} ${canvas.height}`) {
      this.size = `${canvas.width} ${canvas.height}`;
      material.map?.dispose();
      Object.assign(material, { map: textureOf(canvas), needsUpdate: true });
      scale.set(canvas.width, canvas.height, 1).divideScalar(Math.max(canvas.width, canvas.height));
    }
    material.map!.needsUpdate = true;
  }

  private showLabel(text: string): void {
    this.text = `${text} ${this.size}`;
    if (this.label) discard(this.label);
    const [card, height] = sheet([text], WIDTH);
    card.position.y = this.size ? (WIDTH * this.picture.scale.y + height) / 2 : 0;
    card.traverse((each) => (each.renderOrder -= 3));
    this.add((this.label = new Group().add(card)));
  }
}
