import type { Glow } from "../scene/glow";
import type { Stage } from "../scene/stage";
import type { Simulation } from "../simulation";
import type { IconName } from "../ui/icons";
import type { Pointer } from "./pointer";

/** What every tool works with. */
export interface Bench {
  simulation: Simulation;
  stage: Stage;
  glow: Glow;
}

/** How to work something, in a line. */
export interface Hinted {
  /** It holds for a mouse, a finger and a ray alike. */
  readonly hint: string;
  /** What follows that where there is a keyboard. */
  readonly keysHint?: string;
}

/** What the selection wheel switches between. The pointer reaches it in the Observer view only. */
export interface Tool extends Hinted {
  readonly label: string;
  readonly icon: IconName;
  /** Its readouts and buttons. A headset shows its text and buttons too. */
  readonly card: HTMLElement;
  /** Whether it needs no pointer, and so works in every view. */
  readonly worksAnywhere?: boolean;
  /** Whether the camera should rise to show the whole scene. */
  readonly needsOverview?: boolean;
  activate?(): void;
  deactivate?(): void;
  /** Return whether a press here would do something. */
  hover?(pointer: Pointer): boolean;
  /** Return null to leave the press to the camera. */
  press?(pointer: Pointer): Gesture | null;
  /** A press has ended where it began. */
  click?(pointer: Pointer): void;
}

export interface Gesture {
  /** The press has become a drag. */
  begin?(): void;
  /** Only a drag moves: a click's tremor does not. */
  move(pointer: Pointer): void;
  /** The pointer was lifted. */
  finish?(): void;
  /** The gesture is over, whether it was finished or cancelled. */
  end?(): void;
}
