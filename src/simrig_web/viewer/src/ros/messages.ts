/** The fields that the viewer reads of ROS's messages. */

import type { QuaternionLike, Vector3Like } from "three";

export interface Time {
  sec: number;
  nanosec: number;
}

export function seconds({ sec, nanosec }: Time): number {
  return sec + nanosec * 1e-9;
}

export interface Header {
  frame_id: string;
  stamp: Time;
}

export interface Pose {
  position: Vector3Like;
  orientation: QuaternionLike;
}

export interface Colour {
  r: number;
  g: number;
  b: number;
  a: number;
}

export interface TransformStamped {
  header: Header;
  child_frame_id: string;
  transform: { translation: Vector3Like; rotation: QuaternionLike };
}

export interface Marker {
  header: { frame_id: string };
  ns: string;
  id: number;
  type: number;
  action: number;
  pose: Pose;
  scale: Vector3Like;
  color: Colour;
  points: Vector3Like[];
  text: string;
  mesh_resource: string;
  mesh_use_embedded_materials: boolean;
}

export interface Image {
  width: number;
  height: number;
  encoding: string;
  step: number;
  data: Uint8Array;
}

export interface LaserScan {
  header: Header;
  angle_min: number;
  angle_increment: number;
  range_min: number;
  range_max: number;
  ranges: ArrayLike<number>;
}

export interface PointCloud {
  header: Header;
  fields: { name: string; offset: number }[];
  point_step: number;
  data: Uint8Array;
}

export interface Verdict {
  outcome: string;
  message: string;
  clearance: number;
  distance: number;
  body: string;
  obstacle: string;
}

export interface GoalProgress {
  state: string;
  message: string;
  goal: Pose;
  remaining: number;
}

export interface SeaState {
  header: { stamp: Time };
  wind: Vector3Like;
  gusts: number;
  current: Vector3Like;
  waves: [number, number, number];
  swell: [number, number, number];
  amplitude: number[];
  wave_number_x: number[];
  wave_number_y: number[];
  frequency: number[];
  phase: number[];
  earlier_amplitude: number[];
  fade: number;
}

/** Each message type that the viewer subscribes to. */
export interface Messages {
  "nav_msgs/msg/Path": { poses: { pose: Pose }[] };
  "rosgraph_msgs/msg/Clock": { clock: Time };
  "sensor_msgs/msg/CameraInfo": { height: number; k: number[] };
  "sensor_msgs/msg/CompressedImage": { data: Uint8Array<ArrayBuffer> };
  "sensor_msgs/msg/Image": Image;
  "sensor_msgs/msg/JointState": {
    header: Header;
    name: string[];
    position: ArrayLike<number | null>;
  };
  "sensor_msgs/msg/LaserScan": LaserScan;
  "sensor_msgs/msg/PointCloud2": PointCloud;
  "simrig_msgs/msg/Contacts": { contacts: { position: Vector3Like; force: Vector3Like }[] };
  "simrig_msgs/msg/FootprintVerdict": Verdict;
  "simrig_msgs/msg/GoalProgress": GoalProgress;
  "simrig_msgs/msg/SeaState": SeaState;
  "std_msgs/msg/Bool": { data: boolean };
  "std_msgs/msg/Float64": { data: number };
  "std_msgs/msg/String": { data: string };
  "tf2_msgs/msg/TFMessage": { transforms: TransformStamped[] };
  "visualization_msgs/msg/MarkerArray": { markers: Marker[] };
}
