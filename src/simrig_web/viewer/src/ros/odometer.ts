import { type Object3D, Vector3 } from "three";
import { type Frames, isWithin } from "./frames";

/** Simulated seconds over which a speed is taken. */
const WINDOW = 0.25;

/** Measures how fast a frame moves over the ground, from TF and its stamps. */
export class Odometer {
  /** In m/s, or null until there is enough to tell. */
  speed: number | null = null;
  private samples: { seconds: number; position: Vector3 }[] = [];
  /** The moving frame that is nearest above: the others' stamps are of other moments. */
  private carrier: Object3D | null = null;

  constructor(frames: Frames, measured: () => Object3D) {
    frames.stamped.listen((stamps) => {
      const frame = measured();
      for (let each: Object3D | null = frame; each; each = each.parent) {
        const seconds = stamps.get(each);
        if (seconds === undefined) continue;
        if (!this.carrier || isWithin(each, this.carrier)) this.carrier = each;
        if (each !== this.carrier || !frames.isPlaced(frame)) return;
        return this.note(seconds, frame.getWorldPosition(new Vector3()).setZ(0));
      }
    });
  }

  private note(seconds: number, position: Vector3): void {
    const last = this.samples.at(-1);
    if (last && seconds < last.seconds) [this.samples, this.speed] = [[], 0]; // A reset.
    if (last?.seconds === seconds) return;
    this.samples.push({ seconds, position });
    while (this.samples.length > 2 && seconds - this.samples[1]!.seconds >= WINDOW)
      this.samples.shift();
    const first = this.samples[0]!;
    if (seconds > first.seconds) {
      this.speed = position.distanceTo(first.position) / (seconds - first.seconds);
    }
  }
}
