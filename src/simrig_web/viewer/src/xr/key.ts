import { type BufferGeometry, Group, PlaneGeometry, type Raycaster } from "three";
import type { IconName } from "../ui/icons";
import { caption, Ink, type Plate, plate } from "./plate";

export interface Command {
  label: string;
  icon?: IconName;
  isLit?: boolean;
  /** Without it, the key is greyed out. */
  run?(): void;
}

/** A button in 3D, which a ray presses. */
export class Key extends Group {
  readonly writing: Plate;
  private readonly face: Plate;

  constructor(
    public command: Command,
    width: number,
    height: number,
    shape: BufferGeometry = new PlaneGeometry(width, height),
  ) {
    super();
    this.face = plate(shape, Ink.raised);
    this.writing = caption(command.label, width, height, command.icon);
    this.writing.material.color.set(command.isLit ? Ink.onAccent : Ink.text);
    this.writing.material.opacity = command.run ? 1 : 0.3;
    this.add(this.face, this.writing);
    this.highlight(false);
  }

  highlight(isPointedAt: boolean): void {
    const { isLit, run } = this.command;
    this.face.material.color.set(isLit ? Ink.accent : isPointedAt && run ? Ink.hover : Ink.raised);
  }

  /** Return the metres along a ray to it, or Infinity. */
  distanceOn(caster: Raycaster): number {
    return caster.intersectObject(this.face, false)[0]?.distance ?? Infinity;
  }
}
