import type { Hinted } from "../tools/tool";
import type { IconName } from "../ui/icons";

/** One way to see the simulation. */
export interface View extends Hinted {
  readonly label: string;
  readonly icon: IconName;
  /** What fills the window. The two 3D views share theirs. */
  readonly element: HTMLElement;
  enter(): void;
  leave(): void;
}

/** A view that this scenario or browser cannot show. */
export interface MissingView {
  readonly label: string;
  readonly icon: IconName;
  readonly whyMissing: string;
}
