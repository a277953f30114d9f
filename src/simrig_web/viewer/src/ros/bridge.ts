import { Ros, Topic, WebSocketTransportFactory } from "roslib";
import { Signal, State } from "../signal";
import type { Messages } from "./messages";
import { PATIENCE_MS, Pulse } from "./pulse";

const RETRY_MS = 1000;
const BEAT_MS = 250;
const DEAD_MS = 12000;

/** The start of the id of a message whose loss is reported, and so of that report. */
const COMMAND_ID = "A command on ";

export type Connection = "connecting" | "connected" | "stalled" | "lost";

/** Sends a message, unless it cannot reach the server within this many milliseconds. */
export type Publish = (message: object, lifetimeMs?: number) => void;

interface Options {
  compression?: "cbor";
  /** Least gap between two messages, in milliseconds. */
  throttle_rate?: number;
  queue_length?: number;
}

/** The fields of the ops that roslib does not pass on. */
interface Op {
  op: string;
  id?: string;
  time?: number;
  msg?: unknown;
  result?: boolean;
  values?: unknown;
}

/** What the page needs of its source of messages. */
export type Bridge = Pick<Rosbridge, keyof Rosbridge>;

type SetUp = (ros: Ros) => void;

/**
 * A rosbridge connection that comes back by itself, subscriptions and all.
 *
 * A robot never acts on an old command: the page drops those that are given while the connection
 * is down, and the server those that were held up on their way.
 */
export class Rosbridge {
  readonly connection = new State<Connection>("connecting");
  /** Why the server has dropped a message. */
  readonly refused = new Signal<string>();
  /** An attempt to connect has failed. */
  readonly turnedAway = new Signal();
  private ros: Ros | null = null;
  private pulse = new Pulse();
  /** What each new connection starts with. */
  private readonly setUps = new Set<SetUp>();
  private readonly pendingCalls = new Map<string | undefined, (answer: Op | Error) => void>();
  private calls = 0;

  constructor(private readonly url: string) {
    this.connect();
    setInterval(() => this.checkPulse(), BEAT_MS);
  }

  get isConnected(): boolean {
    return this.connection.value === "connected";
  }

  /** Subscribe, and return the function that unsubscribes. */
  subscribe<Type extends keyof Messages>(
    name: string,
    messageType: Type,
    receive: (message: Messages[Type]) => void,
    options: Options = {},
  ): () => void {
    let topic: Topic<Messages[Type]> | undefined;
    const forget = this.onEachConnection((ros) => {
      topic = new Topic({ ros, name, messageType, reconnect_on_close: false, ...options });
      topic.subscribe(receive);
    });
    return () => {
      forget();
      topic?.unsubscribe();
    };
  }

  /** Return a function that publishes. Advertising now gives ROS time to match the two ends. */
  publisher(topic: string, messageType: string): Publish {
    this.onEachConnection((ros) => {
      new Topic({ ros, name: topic, messageType, reconnect_on_close: false }).advertise();
    });
    return (msg, lifetimeMs = PATIENCE_MS) => {
      // Without an id its loss is not reported: what is short-lived is sent again anyway.
      const id = lifetimeMs < PATIENCE_MS ? undefined : COMMAND_ID + topic;
      const expires = this.pulse.expiry(lifetimeMs);
      if (this.isConnected) this.send({ op: "publish", id, topic, msg, expires });
    };
  }

  call<Response>(service: string, type: string, args: object = {}): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (!this.isConnected) throw new Error("There is no connection");
      const id = `call ${++this.calls}`;
      this.pendingCalls.set(id, (answer) => {
        this.pendingCalls.delete(id);
        if (answer instanceof Error) reject(answer);
        else if (answer.result) resolve(answer.values as Response);
        else reject(new Error(`${service}: ${answer.values}`));
      });
      const expires = this.pulse.expiry(PATIENCE_MS);
      this.send({ op: "call_service", id, service, type, args, expires });
    });
  }

  /** Call a Trigger service or, given a value, a SetBool one. Rejects if it reports failure. */
  async command(name: string, data?: boolean): Promise<void> {
    type Response = { success: boolean; message: string };
    const response = await (data === undefined
      ? this.call<Response>(name, "std_srvs/srv/Trigger")
      : this.call<Response>(name, "std_srvs/srv/SetBool", { data }));
    if (!response.success) throw new Error(response.message || `${name} failed`);
  }

  private send(op: object): void {
    this.ros?.callOnConnection(op as Parameters<Ros["callOnConnection"]>[0]);
  }

  private onEachConnection(setUp: SetUp): () => void {
    this.setUps.add(setUp);
    if (this.ros) setUp(this.ros);
    return () => this.setUps.delete(setUp);
  }

  private connect(): void {
    const ros: Ros = new Ros({
      transportFactory: async (url) =>
        (await WebSocketTransportFactory(url)).on("message", (op) => {
          if (this.ros === ros) this.hear(op as Op);
        }),
    });
    let wasOpen = false;
    ros.on("connection", () => {
      wasOpen = true;
      this.ros = ros;
      this.pulse = new Pulse();
      this.checkPulse();
      for (const setUp of this.setUps) setUp(ros);
    });
    ros.on("close", () => {
      if (!wasOpen || this.ros === ros) this.retry();
      if (!wasOpen) this.turnedAway.emit();
    });
    void ros.connect(this.url);
  }

  private hear(op: Op): void {
    this.pulse.hear(op.op === "pong" ? op.time : undefined);
    if (this.pulse.knowsClock) this.connection.value = "connected";
    if (op.op === "service_response") this.pendingCalls.get(op.id)?.(op);
    if (op.op === "status" && op.id?.startsWith(COMMAND_ID)) {
      this.refused.emit(`${op.id}${String(op.msg).replace(/^publish/, "")}`);
    }
  }

  private retry(): void {
    this.ros = null;
    for (const settle of this.pendingCalls.values()) settle(new Error("The connection was lost"));
    this.connection.value = "lost";
    setTimeout(() => this.connect(), RETRY_MS);
  }

  /** A browser takes minutes to notice a network that has gone, so keep asking. */
  private checkPulse(): void {
    if (!this.ros) return;
    if (this.pulse.beat()) this.send({ op: "ping" });
    if (this.pulse.silence > DEAD_MS) {
      this.ros.close();
      this.retry();
    } else if (this.pulse.silence > PATIENCE_MS && this.isConnected) {
      this.connection.value = "stalled";
    }
  }
}
