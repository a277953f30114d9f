import { State } from "./signal";

const MOST_STEPS = 200;

/** Puts something back as it was. */
export type Restore = () => void;

interface Step {
  capture: () => Restore;
  restore: Restore;
}

/** Undo and redo, for whatever can capture its own state. */
export class History {
  readonly canUndo = new State(false);
  readonly canRedo = new State(false);
  private past: Step[] = [];
  private future: Step[] = [];

  /** Call this just before a change. `capture` is called now, and again at each undo and redo. */
  remember(capture: () => Restore): void {
    this.past = [...this.past, { capture, restore: capture() }].slice(-MOST_STEPS);
    this.future = [];
    this.showStates();
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  private travel(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (!step) return;
    to.push({ capture: step.capture, restore: step.capture() });
    step.restore();
    this.showStates();
  }

  private showStates(): void {
    this.canUndo.value = this.past.length > 0;
    this.canRedo.value = this.future.length > 0;
  }
}
