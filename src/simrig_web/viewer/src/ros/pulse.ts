/** Milliseconds of silence after which the server counts as stalled. No command lasts longer. */
export const PATIENCE_MS = 3000;

const KEPT_SAMPLES = 40;

/** What one connection knows of its server: when it last spoke, and what its clock reads. */
export class Pulse {
  private heardAt = performance.now();
  private unansweredBeats = 0;
  private isAsking = false;
  /** The server's clock less the page's. Each is too small by the time that its answer took. */
  private offsets: number[] = [];

  /** Milliseconds. It takes several beats too, since a page that was frozen has not listened. */
  get silence(): number {
    return this.unansweredBeats > 3 ? performance.now() - this.heardAt : 0;
  }

  get knowsClock(): boolean {
    return this.offsets.length > 0;
  }

  /** Return whether to send a `ping`. */
  beat(): boolean {
    this.unansweredBeats++;
    const wasAsking = this.isAsking;
    this.isAsking = true;
    return !wasAsking;
  }

  /** Note a message. A `pong` has the server's time, in seconds. */
  hear(serverTime?: number): void {
    this.heardAt = performance.now();
    this.unansweredBeats = 0;
    if (serverTime === undefined) return;
    this.isAsking = false;
    this.offsets = [...this.offsets, 1000 * serverTime - this.heardAt].slice(-KEPT_SAMPLES);
  }

  /** Return a command's `expires`. It has passed by the time that the page speaks of a stall. */
  expiry(lifetimeMs: number): number {
    const end = Math.min(performance.now() + lifetimeMs, this.heardAt + PATIENCE_MS);
    return (end + Math.max(...this.offsets)) / 1000;
  }
}
