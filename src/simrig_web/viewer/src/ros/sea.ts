import { State } from "../signal";
import type { Bridge } from "./bridge";
import { type SeaState, seconds, type Time } from "./messages";
import type { SeaOffer } from "./scenario";

const CLOCK = { throttle_rate: 50, queue_length: 1 };

/** The world's weather and waves. */
export class Sea {
  readonly state = new State<SeaState | undefined>(undefined);
  /** The simulated seconds at which to draw the waves. */
  readonly time = new State(0);
  private clock = 0;
  private posesAt = 0;

  constructor(
    readonly offer: SeaOffer,
    private readonly bridge: Bridge,
  ) {
    bridge.subscribe(offer.state_topic, "simrig_msgs/msg/SeaState", (state) => {
      this.state.value = state;
    });
    bridge.subscribe("/clock", "rosgraph_msgs/msg/Clock", ({ clock }) => this.tick(clock), CLOCK);
  }

  /** Keep up with TF, which comes more often than the clock: a hull must sit on its own wave. */
  notePoses(stamp: Time): void {
    this.posesAt = seconds(stamp);
    this.time.value = Math.max(this.posesAt, this.clock);
  }

  /** Change parts of the weather. Rejects, with the reason, if the run cannot have that. */
  async change(parts: Record<string, number[]>): Promise<void> {
    type Response = { success: boolean; message: string };
    const [name, type] = [this.offer.set_service, "simrig_msgs/srv/SetWeather"];
    const { success, message } = await this.bridge.call<Response>(name, type, parts);
    if (!success) throw new Error(message);
  }

  private tick(clock: Time): void {
    if (seconds(clock) < this.clock) this.posesAt = 0; // The world has been reset.
    this.clock = seconds(clock);
    this.time.value = Math.max(this.posesAt, this.clock);
  }
}
