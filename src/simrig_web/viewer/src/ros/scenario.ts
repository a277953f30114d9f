/** What a run offers, as it says on `/sim/scenario`. */

export const FIXED_FRAME = "world";

export interface RobotOffer {
  name: string;
  description_topic: string;
  joint_states_topic: string;
  frame_prefix: string;
  /** Its own `tf` and `tf_static`, if it has them. Frames there lack the prefix. */
  tf_topics?: string[];
  joint_command_topic?: string;
  passive_joints?: string[];
  reach_topic?: string;
  hands?: HandOffer[];
  position_topic?: string;
  root_offset?: [number, number, number];
  root_rotation?: [number, number, number, number];
  force_topic?: string;
  hold_service?: string;
  held_topic?: string;
  cmd_vel_topic?: string;
  cmd_vel_is_stamped?: boolean;
  cmd_vel_limits?: { linear?: number; angular?: number; lateral?: number; vertical?: number };
  /** In a recording: whether it drove. */
  is_mobile?: boolean;
  is_submersible?: boolean;
  root_frame?: string;
  look_joints?: { yaw?: string; pitch?: string };
  dance?: { start_service: string; stop_service: string; running_topic: string };
  footprint?: FootprintOffer;
  go_to?: GoToOffer;
}

export interface HandOffer {
  side: "left" | "right";
  link: string;
  /** Metres from its shoulder. */
  reach: number;
  /** Whether its limb has the joints to give it a rotation too. */
  can_turn: boolean;
  fingers: { joint: string; open: number; closed: number }[];
}

export interface SensorOffer {
  kind: "scan" | "cloud" | "contacts";
  topic: string;
  /** What the frames in its messages lack. */
  frame_prefix: string;
}

export interface CameraOffer {
  name: string;
  /** The model that carries it. */
  robot: string;
  image_topic: string;
  compressed_topic?: string;
  info_topic: string;
  frame: string;
}

export interface FootprintOffer {
  service: string;
  verdict_topic: string;
  markers_topic: string;
  /** The height of the ground that the robot drives on. */
  floor: number;
}

export interface GoToOffer {
  goal_topic: string;
  plan_topic: string;
  progress_topic: string;
  cancel_service: string;
  floor: number;
  /** Whether it goes on steering once it has arrived or failed, as a boat does. */
  holds_station?: boolean;
}

export interface SeaOffer {
  state_topic: string;
  set_service: string;
  /** Each model and link that shows flat water. If there is one, the rest says how. */
  links: [string, string][];
  centre?: [number, number];
  size?: [number, number];
  colour?: [number, number, number, number];
}

export interface RecordOffer {
  service: string;
  state_topic: string;
}

export interface ReplayOffer {
  seconds: number;
  position_topic: string;
  seek_topic: string;
  speed_topic: string;
  set_speed_topic: string;
}

export interface Scenario {
  name: string;
  robots: RobotOffer[];
  cameras: CameraOffer[];
  sensors: SensorOffer[];
  sea?: SeaOffer;
  background?: string;
  real_camera_topic?: string;
  record?: RecordOffer;
  /** Only if this is a recording, in which nothing can be commanded. */
  replay?: ReplayOffer;
}
