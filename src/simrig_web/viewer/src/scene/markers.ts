import { Box3, Group, Mesh, type Object3D, type Raycaster, type Vector3 } from "three";
import type { Frames } from "../ros/frames";
import type { Marker } from "../ros/messages";
import { Signal } from "../signal";
import { isGround } from "./ground";
import { loadMesh } from "./meshes";
import { discard, MarkerType, shapeOf, surface } from "./shapes";

const Action = { ADD: 0, DELETE_ALL: 3 } as const;

/** A link as `/scene` names it: the marker's `ns` is the model, and its `text` the link. */
export interface Link {
  model: string;
  name: string;
}

export interface Hit extends Link {
  /** In the world. */
  point: Vector3;
  /** The marker that was hit, which hangs on its TF frame. */
  visual: Object3D;
  /** Whether that is a plane. */
  isGround: boolean;
}

/** The markers of one MarkerArray topic, each hung on its TF frame. */
export class Markers {
  readonly changed = new Signal();
  readonly failed = new Signal<string>();
  private readonly drawn = new Map<string, { link: Link; visual: Group; isGround: boolean }>();
  /** Those that the last message named, by URI. An added object must not fetch them all again. */
  private meshes = new Map<string, Promise<Object3D>>();
  private loading = 0;

  /** `topic` is that of the messages, if they name meshes: the server checks it. */
  constructor(
    private readonly frames: Frames,
    private readonly topic = "/scene",
  ) {}

  /** Whether there are markers, and all their meshes have come or failed to. */
  get isComplete(): boolean {
    return this.drawn.size > 0 && this.loading === 0;
  }

  get isLoading(): boolean {
    return this.loading > 0;
  }

  update(markers: Marker[]): void {
    const named = new Set(markers.map(({ mesh_resource }) => mesh_resource));
    this.meshes = new Map([...this.meshes].filter(([uri]) => named.has(uri)));
    for (const marker of markers) {
      const key = `${marker.ns}/${marker.id}`;
      this.remove(marker.action === Action.DELETE_ALL ? [...this.drawn.keys()] : [key]);
      if (marker.action !== Action.ADD) continue;
      const visual = new Group();
      const { x, y, z, w } = marker.pose.orientation;
      visual.position.copy(marker.pose.position);
      visual.quaternion.set(x, y, z, w).normalize();
      this.frames.get(marker.header.frame_id).add(visual);
      const link = { model: marker.ns, name: marker.text };
      this.drawn.set(key, { link, visual, isGround: isGround(marker.scale) });
      const shape = shapeOf(marker);
      if (shape) visual.add(shape);
      if (marker.type === MarkerType.MESH_RESOURCE) void this.addMesh(visual, marker);
    }
    this.changed.emit();
  }

  clear(): void {
    this.remove([...this.drawn.keys()]);
    this.changed.emit();
  }

  /** Return the visuals that TF has placed: of one link, of one model, or of all. */
  visualsOf({ model, name }: Partial<Link>): Object3D[] {
    return [...this.drawn.values()]
      .filter(({ link }) => (model ?? link.model) === link.model)
      .filter(({ link }) => (name ?? link.name) === link.name)
      .map(({ visual }) => visual)
      .filter((visual) => this.frames.isPlaced(visual));
  }

  /** Whether TF has placed every visual of a model. */
  isPlaced(model: string): boolean {
    return [...this.drawn.values()].every(
      ({ link, visual }) => link.model !== model || this.frames.isPlaced(visual),
    );
  }

  /** Return the box round a model, in the world. It is empty if nothing of the model is drawn. */
  boundsOf(model: string): Box3 {
    this.frames.root.updateMatrixWorld();
    return this.visualsOf({ model }).reduce((box, each) => box.expandByObject(each), new Box3());
  }

  /** Return the box round all that stands on the ground, in the world. */
  boundsOfAll(): Box3 {
    this.frames.root.updateMatrixWorld();
    return [...this.drawn.values()]
      .filter((each) => !each.isGround && this.frames.isPlaced(each.visual))
      .reduce((box, { visual }) => box.expandByObject(visual), new Box3());
  }

  /** Return the nearest link on a ray, of those that count. */
  pick(ray: Raycaster, counts: (link: Link) => boolean = () => true): Hit | null {
    this.frames.root.updateMatrixWorld(); // A marker that is not drawn yet would be at the origin.
    let nearest: Hit | null = null;
    let least = Infinity;
    for (const { link, visual, isGround } of this.drawn.values()) {
      const [hit] = counts(link) && this.frames.isPlaced(visual) ? ray.intersectObject(visual) : [];
      if (hit && hit.distance < least) {
        least = hit.distance;
        nearest = { ...link, point: hit.point, visual, isGround };
      }
    }
    return nearest;
  }

  private remove(keys: string[]): void {
    for (const key of keys) {
      const entry = this.drawn.get(key);
      if (entry) discard(entry.visual);
      this.drawn.delete(key);
    }
  }

  private async addMesh(visual: Group, marker: Marker): Promise<void> {
    const uri = marker.mesh_resource;
    const mesh = this.meshes.get(uri) ?? loadMesh(uri, this.topic);
    this.meshes.set(uri, mesh);
    this.loading++;
    try {
      visual.add(dressed((await mesh).clone(), marker));
    } catch (error) {
      this.meshes.delete(uri);
      const name = decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1));
      this.failed.emit(`${name} is not drawn: ${error instanceof Error ? error.message : error}`);
    }
    this.loading--;
    this.changed.emit();
  }
}

/** Give a copy of a mesh the marker's scale, and materials that it shares with no other copy. */
function dressed(model: Object3D, marker: Marker): Object3D {
  const opacity = marker.color.a || 1;
  model.scale.copy(marker.scale);
  model.traverse((each) => {
    if (!(each instanceof Mesh)) return;
    if (!marker.mesh_use_embedded_materials) {
      each.material = surface(marker.color);
      return;
    }
    const materials = [each.material].flat().map((material) => material.clone());
    if (opacity < 1) materials.forEach((one) => Object.assign(one, { opacity, transparent: true }));
    each.material = Array.isArray(each.material) ? materials : materials[0];
  });
  return model;
}
