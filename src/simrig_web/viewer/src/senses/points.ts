/** A lidar's hits as x, y and z in its own frame, one after the other. Misses are left out. */

import type { LaserScan, PointCloud } from "../ros/messages";

export function scanPoints({
  ranges,
  angle_min,
  angle_increment,
  range_min,
  range_max,
}: LaserScan): number[] {
  return Array.from(ranges).flatMap((range, index) => {
    const angle = angle_min + index * angle_increment;
    return range >= range_min && range <= range_max
      ? [range * Math.cos(angle), range * Math.sin(angle), 0]
      : [];
  });
}

export function cloudPoints({ fields, point_step, data }: PointCloud): number[] {
  const offsets = ["x", "y", "z"].flatMap(
    (axis) => fields.find(({ name }) => name === axis)?.offset ?? [],
  );
  const bytes = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const points: number[] = [];
  for (
    let at = 0;
    offsets.length === 3 && point_step && at + point_step <= data.length;
    at += point_step
  ) {
    const point = offsets.map((offset) => bytes.getFloat32(at + offset, true));
    if (point.every(Number.isFinite)) points.push(...point);
  }
  return points;
}
