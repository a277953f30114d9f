const WINDOW_SECONDS = 2.5;

/** How fast a growing quantity, such as simulated time or a count of frames, has grown lately. */
export class Speedometer {
  private samples: { at: number; value: number }[] = [];

  /** Note the quantity's value at a wall-clock time in seconds. A fall starts afresh. */
  note(at: number, value: number): void {
    if (value < (this.samples.at(-1)?.value ?? value)) this.samples = [];
    this.samples.push({ at, value });
    while (this.samples.length > 2 && at - this.samples[1]!.at >= WINDOW_SECONDS) {
      this.samples.shift();
    }
  }

  /** Return the growth a second, or null if there is too little news to tell. */
  rate(now: number): number | null {
    const [first, last] = [this.samples[0], this.samples.at(-1)];
    if (!first || !last || last.at - first.at < 0.2 || now - last.at > WINDOW_SECONDS) return null;
    return (last.value - first.value) / (last.at - first.at);
  }
}
