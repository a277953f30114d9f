/** Something that happens, and who wants to know. */
export class Signal<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  /** Return what makes the listener stop. */
  listen(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of this.listeners) listener(value);
  }
}

/** A value that changes, and who wants to know. */
export class State<T> {
  private readonly changed = new Signal<T>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set value(value: T) {
    if (value === this.current) return;
    this.current = value;
    this.changed.emit(value);
  }

  /** Call the listener now, and after each change. */
  watch(listener: (value: T) => void): void {
    this.changed.listen(listener);
    listener(this.current);
  }
}
