/** Mesh files, fetched from the server by the URIs that `/scene` gives them. */

import { Group, LoadingManager, Mesh, MeshPhongMaterial, type Object3D, type Texture } from "three";
import { ColladaLoader } from "three/addons/loaders/ColladaLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { TGALoader } from "three/addons/loaders/TGALoader.js";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

const CREASE = Math.PI / 6;

/** Load a mesh and its textures, with the axes that its file has, as Gazebo does. */
export async function loadMesh(uri: string, topic: string): Promise<Object3D> {
  const servedAt = (part: string) => addressOf(part, topic);
  let { model, missing } = await readWhole(uri, servedAt);
  if (missing.size) {
    // Gazebo also finds a texture in the model's own folder for them.
    const elsewhere = (part: string) =>
      new URL(`../materials/textures/${part.split(/[/\\]/).at(-1)}`, uri).href;
    const locate = (part: string) => servedAt(missing.has(servedAt(part)) ? elsewhere(part) : part);
    model = (await readWhole(uri, locate)).model;
  }
  const meshes: Mesh[] = [];
  const extras: Object3D[] = [];
  model.traverse((each) => {
    if (each instanceof Mesh) meshes.push(each);
    else if ("isLight" in each || "isLine" in each) extras.push(each);
  });
  for (const extra of extras) extra.removeFromParent();
  if (!meshes.length) throw new Error("it has no triangles");
  for (const mesh of meshes) {
    mesh.castShadow = mesh.receiveShadow = true;
    if (!mesh.geometry.hasAttribute("normal")) mesh.geometry.computeVertexNormals();
    for (const material of [mesh.material].flat()) {
      // A texture that never came would be black.
      if ("map" in material && !(material.map as Texture | null)?.image) material.map = null;
      // Old COLLADA exporters write a transparency of 0 for what is opaque; the standard says 1.
      if (material.opacity === 0) Object.assign(material, { opacity: 1, transparent: false });
      // With no surroundings to reflect, metal would be black.
      if ("metalness" in material) material.metalness = Math.min(Number(material.metalness), 0.3);
    }
  }
  return new Group().add(model);
}

function addressOf(uri: string, topic: string): string {
  if (/^(data|blob):/.test(uri)) return uri;
  // A loader puts the mesh's folder before every name, even one that is a URI itself.
  const own = uri.slice(Math.max(0, uri.lastIndexOf("file://"))).replaceAll("\\", "/");
  return `scene-file?topic=${topic}&uri=${encodeURIComponent(new URL(own).href)}`;
}

/** Read a mesh, and wait for every file that it names. Return the addresses that failed too. */
async function readWhole(uri: string, locate: (uri: string) => string) {
  const missing = new Set<string>();
  const manager = new LoadingManager().setURLModifier(locate);
  manager.addHandler(/\.tga$/i, new TGALoader(manager));
  manager.onError = (address) => missing.add(address);
  const allCame = new Promise<void>((resolve) => (manager.onLoad = resolve));
  manager.itemStart(uri);
  const model = await read(uri, manager).catch((error: unknown) => {
    throw new Error(reasonFor(error, uri));
  });
  manager.itemEnd(uri);
  await allCame;
  return { model, missing };
}

function formatOf(uri: string): string {
  return uri.slice(uri.lastIndexOf(".") + 1).toLowerCase();
}

/** A loader's own errors speak of its code, and not of the file. */
function reasonFor(error: unknown, uri: string): string {
  const status = (error as { response?: Response }).response?.status;
  if (status) return `the server answers ${status}`;
  if (error instanceof TypeError && /fetch|network/i.test(error.message))
    return "it did not arrive";
  const isOfCode = [RangeError, TypeError, SyntaxError].some((kind) => error instanceof kind);
  if (error instanceof Error && !isOfCode) return error.message;
  return `the file is cut short, or is not valid ${formatOf(uri).toUpperCase()}`;
}

async function read(uri: string, manager: LoadingManager): Promise<Object3D> {
  const format = formatOf(uri);
  switch (format) {
    case "stl": {
      const geometry = await new STLLoader(manager).loadAsync(uri);
      // Smoothing joins corners a hundredth of a unit apart, so the mesh must be large meanwhile.
      geometry.computeBoundingSphere();
      const zoom = 1000 / (geometry.boundingSphere?.radius || 1);
      const smooth = toCreasedNormals(geometry.scale(zoom, zoom, zoom), CREASE);
      smooth.scale(1 / zoom, 1 / zoom, 1 / zoom);
      return new Mesh(smooth, new MeshPhongMaterial({ color: 0xd9d9d9 }));
    }
    case "dae": {
      const collada = await new ColladaLoader(manager).loadAsync(uri);
      if (!collada) throw new Error("it is not valid COLLADA");
      collada.scene.rotation.set(0, 0, 0); // The loader has turned it to have y up.
      return collada.scene;
    }
    case "glb":
    case "gltf":
      return (await new GLTFLoader(manager).loadAsync(uri)).scene;
    case "obj":
      return readObj(uri, manager);
    default:
      throw new Error(`the format ${format} is unknown`);
  }
}

async function readObj(uri: string, manager: LoadingManager): Promise<Object3D> {
  const response = await fetch(manager.resolveURL(uri));
  if (!response.ok) throw new Error(`the server answers ${response.status}`);
  const text = await response.text();
  const loader = new OBJLoader(manager);
  const library = /^[ \t]*mtllib[ \t]+(.*\S)/m.exec(text)?.[1];
  if (library) {
    // The shape is worth drawing even if its materials are missing.
    await new MTLLoader(manager).loadAsync(new URL(library, uri).href).then(
      (materials) => loader.setMaterials(materials),
      () => {},
    );
  }
  return loader.parse(text);
}
