import type { Bridge, Connection, Publish } from "../ros/bridge";
import type { Messages } from "../ros/messages";
import { Signal, State } from "../signal";

export interface News {
  topic: string;
  message: unknown;
}

/** A source of messages that are handed in, and that nothing can be sent to. */
export class Reel implements Bridge {
  readonly connection = new State<Connection>("connected");
  readonly refused = new Signal<string>();
  readonly turnedAway = new Signal();
  readonly isConnected = true;
  private readonly listeners = new Set<{ topic: string; receive: (message: never) => void }>();

  get topics(): string[] {
    return [...this.listeners].map(({ topic }) => topic);
  }

  play(news: News[]): void {
    for (const { topic, message } of news) {
      for (const each of this.listeners) if (each.topic === topic) each.receive(message as never);
    }
  }

  subscribe<Type extends keyof Messages>(
    topic: string,
    _: Type,
    receive: (message: Messages[Type]) => void,
  ): () => void {
    const listener = { topic, receive };
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  publisher(): Publish {
    return () => {};
  }

  call(): Promise<never> {
    return Promise.reject(new Error("A recording takes no commands"));
  }

  command(): Promise<never> {
    return this.call();
  }
}
