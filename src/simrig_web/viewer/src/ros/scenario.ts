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
  position_topic?: string;
  root_offset?: [number, number, number];
  root_rotation?: [number, number, number, number];
  force_topic?: string;
  hold_service?: string;
  held_topic?: string;
  cmd_vel_topic?: string;
  cmd_vel_is_stamped?: boolean;
  cmd_vel_limits?: { linear?: number; angular?: number; lateral?: number };
  root_frame?: string;
  look_joints?: { yaw?: string; pitch?: string };
  dance?: { start_service: string; stop_service: string; running_topic: string };
  footprint?: FootprintOffer;
  go_to?: GoToOffer;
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
}

export interface Scenario {
  name: string;
  robots: RobotOffer[];
  cameras: CameraOffer[];
  background?: string;
  real_camera_topic?: string;
}
