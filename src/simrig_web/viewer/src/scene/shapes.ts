/** One marker as a three.js object. */

import {
  BoxGeometry,
  BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  type Object3D,
  Points,
  Quaternion,
  SphereGeometry,
  Vector3,
  type Vector3Like,
} from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Colour, Marker } from "../ros/messages";
import { isGround, paintAsGround } from "./ground";

export const MarkerType = {
  CUBE: 1,
  SPHERE: 2,
  CYLINDER: 3,
  LINE_STRIP: 4,
  LINE_LIST: 5,
  CUBE_LIST: 6,
  SPHERE_LIST: 7,
  MESH_RESOURCE: 10,
  TRIANGLE_LIST: 11,
} as const;

const CUBE = new BoxGeometry();
// A capsule is a cylinder and two spheres. Its seams hide only if all have the same corners there.
const SIDES = 40;
const SPHERE = new SphereGeometry(0.5, SIDES, SIDES / 2).rotateX(Math.PI / 2);
const CYLINDER = new CylinderGeometry(0.5, 0.5, 1, SIDES).rotateX(Math.PI / 2);
const WIDE_CYLINDER = new CylinderGeometry(0.5, 0.5, 1, 3 * SIDES).rotateX(Math.PI / 2);
const ROD = new CylinderGeometry(0.5, 0.5, 1, 6, 1, true).rotateX(Math.PI / 2).translate(0, 0, 0.5);
const CONE = new ConeGeometry(0.5, 1, 24).rotateX(Math.PI / 2);
const SHARED = new Set<BufferGeometry>([CUBE, SPHERE, CYLINDER, WIDE_CYLINDER, ROD, CONE]);
const UP = new Vector3(0, 0, 1);

export function surface({ r, g, b, a }: Colour): MeshPhongMaterial {
  return new MeshPhongMaterial({
    color: new Color(r, g, b),
    specular: 0x2a2a2a,
    shininess: 40,
    opacity: a,
    transparent: a < 1,
    depthWrite: a >= 1,
  });
}

/** Return a marker's shape in the marker's own frame, or null if its type is not drawn here. */
export function shapeOf(marker: Marker): Object3D | null {
  switch (marker.type) {
    case MarkerType.CUBE:
      return isGround(marker.scale) ? ground(marker) : solid(CUBE, marker);
    case MarkerType.SPHERE:
      return solid(SPHERE, marker);
    case MarkerType.CYLINDER:
      return solid(marker.scale.x > 1 ? WIDE_CYLINDER : CYLINDER, marker);
    case MarkerType.TRIANGLE_LIST:
      return triangles(marker);
    case MarkerType.LINE_STRIP:
      return lines(stripToPairs(marker.points), marker.color, marker.scale.x);
    case MarkerType.LINE_LIST:
      return lines(marker.points, marker.color, marker.scale.x);
    case MarkerType.CUBE_LIST:
      return copies(CUBE, marker);
    case MarkerType.SPHERE_LIST:
      return copies(SPHERE, marker);
    default:
      return null;
  }
}

/** Return the ends of each piece of a line through these points. */
export function stripToPairs<T>(points: T[]): T[] {
  return points.slice(1).flatMap((point, index) => [points[index]!, point]);
}

/** Return a line, `width` metres wide, between each pair of points. */
export function lines(ends: Vector3Like[], { r, g, b, a }: Colour, width: number): Object3D {
  // As rods, since three.js's wide lines vanish when one end is behind the camera.
  const color = new Color(r, g, b);
  const paint = new MeshBasicMaterial({ color, opacity: a, transparent: a < 1 });
  const rods = new InstancedMesh(ROD, paint, Math.floor(ends.length / 2));
  for (let index = 0; index < rods.count; index++) {
    const from = new Vector3().copy(ends[2 * index]!);
    const way = new Vector3().subVectors(ends[2 * index + 1]!, from);
    const size = new Vector3(width, width, way.length());
    const turn = new Quaternion().setFromUnitVectors(UP, way.normalize());
    rods.setMatrixAt(index, new Matrix4().compose(from, turn, size));
  }
  return rods;
}

/** Return an arrow whose shaft is `width` metres thick. */
export function arrow(from: Vector3, to: Vector3, colour: Colour, width: number): Object3D {
  const length = from.distanceTo(to);
  const headLength = Math.min(4 * width, length / 2);
  const [shaft, head] = [new Mesh(CYLINDER, surface(colour)), new Mesh(CONE, surface(colour))];
  shaft.scale.set(width, width, length - headLength);
  shaft.position.z = (length - headLength) / 2;
  head.scale.set(2.6 * width, 2.6 * width, headLength);
  head.position.z = length - headLength / 2;
  const group = new Group().add(shaft, head);
  group.position.copy(from);
  group.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
  return group;
}

/** Return a frame's x, y and z as red, green and blue arrows. */
export function axes(length: number): Object3D {
  const colours = [
    { r: 0.9, g: 0.04, b: 0.04, a: 1 },
    { r: 0.04, g: 0.7, b: 0.08, a: 1 },
    { r: 0.04, g: 0.2, b: 1, a: 1 },
  ];
  const arrows = colours.map((colour, axis) =>
    arrow(new Vector3(), new Vector3().setComponent(axis, length), colour, length / 18),
  );
  return new Group().add(...arrows);
}

/** Take an object out of the scene, and free what the GPU holds for it. */
export function discard(object: Object3D): void {
  object.removeFromParent();
  object.traverse((each) => {
    if (!(each instanceof Mesh || each instanceof Points)) return;
    if (each instanceof InstancedMesh) each.dispose();
    if (!SHARED.has(each.geometry)) each.geometry.dispose();
    for (const material of [each.material].flat()) {
      material.map?.dispose();
      material.dispose();
    }
  });
}

function solid(geometry: BufferGeometry, { color, scale }: Marker) {
  const mesh = new Mesh(geometry, surface(color));
  mesh.scale.copy(scale);
  mesh.castShadow = color.a > 0.9;
  mesh.receiveShadow = true;
  return mesh;
}

function ground(marker: Marker): Object3D {
  const mesh = solid(CUBE, marker);
  mesh.castShadow = false;
  mesh.material.specular.set(0);
  paintAsGround(mesh.material);
  return mesh;
}

function triangles(marker: Marker): Object3D {
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new Float32BufferAttribute(flat(marker.points), 3));
  const mesh = solid(toCreasedNormals(geometry, Math.PI / 6), marker);
  mesh.material.side = DoubleSide;
  return mesh;
}

function copies(geometry: BufferGeometry, { points, color, scale }: Marker): Object3D {
  const mesh = new InstancedMesh(geometry, surface(color), points.length);
  const matrix = new Matrix4().makeScale(scale.x, scale.y, scale.z);
  points.forEach(({ x, y, z }, index) => mesh.setMatrixAt(index, matrix.setPosition(x, y, z)));
  return mesh;
}

function flat(points: Vector3Like[]): number[] {
  return points.flatMap(({ x, y, z }) => [x, y, z]);
}
