import { Ros, Service, Topic } from "roslib";
import { State } from "../signal";
import type { Messages } from "./messages";

const RETRY_MS = 1000;
const QUIET_MS = 3000;
const DEAD_MS = 12000;

export type Connection = "connecting" | "connected" | "lost";

interface Options {
  compression?: "cbor";
  /** Least gap between two messages, in milliseconds. */
  throttle_rate?: number;
  queue_length?: number;
}

type SetUp = (ros: Ros) => void;

/**
 * A rosbridge connection that comes back by itself, subscriptions and all.
 *
 * Commands given while it is down are dropped, so that a robot never acts on an old one.
 */
export class Bridge {
  readonly connection = new State<Connection>("connecting");
  private ros: Ros | null = null;
  private heardAt = 0;
  /** What each new connection starts with. */
  private readonly setUps = new Set<SetUp>();
  private readonly pendingCalls = new Set<(error: Error) => void>();

  constructor(private readonly url: string) {
    this.connect();
    setInterval(() => this.checkPulse(), QUIET_MS);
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
      topic.subscribe((message) => {
        this.heardAt = performance.now();
        receive(message);
      });
    });
    return () => {
      forget();
      topic?.unsubscribe();
    };
  }

  /** Return a function that publishes. Advertising now gives ROS time to match the two ends. */
  publisher(name: string, messageType: string): (message: object) => void {
    let topic: Topic | undefined;
    this.onEachConnection((ros) => {
      topic = new Topic({ ros, name, messageType, reconnect_on_close: false });
      topic.advertise();
    });
    return (message) => {
      if (this.ros) topic?.publish(message);
    };
  }

  call<Response>(name: string, serviceType: string, request: object = {}): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (!this.ros) throw new Error("There is no connection");
      this.pendingCalls.add(reject);
      const settle = (outcome: () => void) => {
        this.heardAt = performance.now();
        this.pendingCalls.delete(reject);
        outcome();
      };
      new Service<object, Response>({ ros: this.ros, name, serviceType }).callService(
        request,
        (response) => settle(() => resolve(response)),
        (problem) => settle(() => reject(new Error(`${name}: ${problem}`))),
      );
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

  private onEachConnection(setUp: SetUp): () => void {
    this.setUps.add(setUp);
    if (this.ros) setUp(this.ros);
    return () => this.setUps.delete(setUp);
  }

  private connect(): void {
    const ros = new Ros();
    let wasOpen = false;
    ros.on("connection", () => {
      wasOpen = true;
      this.ros = ros;
      this.heardAt = performance.now();
      for (const setUp of this.setUps) setUp(ros);
      this.connection.value = "connected";
    });
    ros.on("close", () => {
      if (!wasOpen || this.ros === ros) this.retry();
    });
    void ros.connect(this.url);
  }

  private retry(): void {
    this.ros = null;
    for (const reject of this.pendingCalls) reject(new Error("The connection was lost"));
    this.pendingCalls.clear();
    this.connection.value = "lost";
    setTimeout(() => this.connect(), RETRY_MS);
  }

  /** A browser takes minutes to notice a network that has gone, so ask whenever it is quiet. */
  private checkPulse(): void {
    if (!this.ros) return;
    const silence = performance.now() - this.heardAt;
    if (silence > DEAD_MS && !document.hidden) {
      this.ros.close();
      this.retry();
    } else if (silence > QUIET_MS) {
      // A refusal shows as well as an answer does that the server is there.
      this.call("/rosapi/get_time", "rosapi_msgs/srv/GetTime").catch(() => {});
    }
  }
}
