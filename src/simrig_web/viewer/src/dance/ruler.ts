import { MathUtils } from "three";
import { button, html } from "../ui/dom";
import { onDrag } from "../ui/drag";
import { keyTimes, lengthOf, withKeyMoved, withoutKey } from "./dance";
import type { Editor } from "./editor";
import { rounded } from "./stance";

const LEAST_SECONDS = 5;
const SPARE_SECONDS = 2;
const MOST_MARKS = 12;

/** A drag goes by twentieths of a second, and an arrow key by a tenth. */
const STEPS_A_SECOND = 20;
const NUDGES = new Map([
  ["ArrowLeft", -0.1],
  ["ArrowRight", 0.1],
]);

const SLACK_PIXELS = 5;

/** A dance's seconds, keys and playhead, which can be dragged. */
export class Ruler {
  private readonly marks = html("div", { "aria-hidden": "true" });
  private readonly keys = html("div");
  private readonly playhead = html("div", { class: "playhead" });
  readonly element = html("div", { class: "ruler" }, this.marks, this.playhead, this.keys);
  private buttons = new Map<number, HTMLElement>();
  private span = 0;
  private isDragging = false;

  constructor(private readonly editor: Editor) {
    editor.dance.watch(() => this.showKeys());
    editor.time.watch(() => this.showPlayhead());
    onDrag(this.element, (down) => {
      const [key] = [...this.buttons].find(([, element]) => element === down.target) ?? [];
      const move = key === undefined ? this.gripPlayhead(down) : this.gripKey(key, down);
      this.isDragging = true;
      const end = () => {
        this.isDragging = false;
        this.showPlayhead();
        this.buttons.get(editor.time.value)?.focus();
      };
      return { move, end };
    });
  }

  private gripPlayhead(down: PointerEvent) {
    const move = (event: PointerEvent) => this.editor.scrub(this.timeAt(event));
    this.editor.beginScrubbing();
    move(down);
    return move;
  }

  private gripKey(from: number, down: PointerEvent) {
    const { editor } = this;
    this.goTo(from);
    const before = editor.dance.value;
    let isDrag = false;
    return (event: PointerEvent) => {
      if (!isDrag && Math.abs(event.clientX - down.clientX) <= SLACK_PIXELS) return;
      if (!isDrag) editor.remember();
      isDrag = true;
      const to = this.timeAt(event);
      const moved = withKeyMoved(before, from, to);
      if (moved === before && to !== from) return;
      editor.dance.value = moved;
      editor.time.value = to;
    };
  }

  private goTo(time: number): void {
    this.editor.beginScrubbing();
    this.editor.scrub(time);
  }

  private timeAt({ clientX }: PointerEvent): number {
    const { left, width } = this.element.getBoundingClientRect();
    return rounded(this.span * MathUtils.clamp((clientX - left) / width, 0, 1), STEPS_A_SECOND);
  }

  private keyButton(time: number): HTMLElement {
    const { editor } = this;
    const attributes = { class: "key", "aria-label": `Key at ${time} s`, style: `--at: ${time}` };
    const key = button(attributes, () => editor.time.value === time || this.goTo(time));
    key.addEventListener("keydown", (event) => {
      const to = rounded(time + (NUDGES.get(event.key) ?? NaN), 1000);
      if (event.key === "Delete") {
        editor.edit((dance) => withoutKey(dance, time));
      } else if (to >= 0 && !this.buttons.has(to)) {
        editor.edit((dance) => withKeyMoved(dance, time, to));
        editor.time.value = to;
        this.buttons.get(to)?.focus();
      } else if (Number.isNaN(to)) {
        return;
      }
      event.preventDefault();
    });
    return key;
  }

  private showKeys(): void {
    this.buttons = new Map(
      keyTimes(this.editor.dance.value).map((time) => [time, this.keyButton(time)]),
    );
    this.keys.replaceChildren(...this.buttons.values());
    this.showPlayhead();
  }

  private showPlayhead(): void {
    const { time, dance } = this.editor;
    this.playhead.style.setProperty("--at", String(time.value));
    this.keys.querySelector(".lit")?.classList.remove("lit");
    this.buttons.get(time.value)?.classList.add("lit");
    const span = Math.max(
      LEAST_SECONDS,
      Math.ceil(Math.max(lengthOf(dance.value), time.value) + SPARE_SECONDS),
    );
    if (span === this.span || this.isDragging) return;
    this.span = span;
    this.element.style.setProperty("--span", String(span));
    const gap = Math.ceil(span / MOST_MARKS);
    const marks = Array.from({ length: Math.ceil(span / gap) }, (_, index) => index * gap);
    this.marks.replaceChildren(
      ...marks.map((at) => html("small", { style: `--at: ${at}` }, String(at))),
    );
  }
}
