import { Group, type Object3D } from "three";
import { discard } from "../scene/shapes";
import { type Command, Key } from "./key";

/** Something with keys, which is built anew whenever what it says changes. */
export class Panel extends Group {
  keys: Key[] = [];
  private content = "";

  protected fill(commands: Command[], texts: string[], build: () => Object3D[]): void {
    const content = JSON.stringify([
      texts,
      commands.map(({ label, isLit, run }) => [label, isLit, Boolean(run)]),
    ]);
    if (content === this.content) {
      // The words are the same, but what they act on may be another robot by now.
      this.keys.forEach((key, index) => (key.command = commands[index]!));
      return;
    }
    this.content = content;
    for (const old of [...this.children]) discard(old);
    const parts = build();
    this.keys = parts.filter((part) => part instanceof Key);
    if (parts.length) this.add(...parts);
  }
}
