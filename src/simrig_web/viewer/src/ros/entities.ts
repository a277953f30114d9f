import type { Vector3Like } from "three";
import type { Bridge } from "./bridge";
import type { Pose } from "./messages";

const OK = 1;
/** In kg/m³: that of wood, so that an object floats, and a gripper can lift a small one. */
const DENSITY = 500;

export type Solid = "box" | "sphere" | "cylinder";

/** Adds, moves and deletes the world's models. Each method rejects with the run's own reason. */
export class Entities {
  constructor(private readonly bridge: Bridge) {}

  /** Add a solid that is `size` metres each way, round a point. Return the name that it got. */
  async add(solid: Solid, size: number, position: Vector3Like): Promise<string> {
    const { entity_name } = await this.ask<{ entity_name: string }>("spawn_entity", "SpawnEntity", {
      name: solid,
      allow_renaming: true,
      resource_string: solidAsSdf(solid, size),
      initial_pose: { pose: { position: { ...position } } },
    });
    return entity_name;
  }

  /** Move a model by some metres, and leave it at rest. */
  async moveBy(entity: string, { x, y, z }: Vector3Like): Promise<void> {
    type Answer = { state: { pose: Pose } };
    const { pose } = (await this.ask<Answer>("get_entity_state", "GetEntityState", { entity }))
      .state;
    const position = { x: pose.position.x + x, y: pose.position.y + y, z: pose.position.z + z };
    await this.ask("set_entity_state", "SetEntityState", {
      entity,
      state: { pose: { ...pose, position } },
    });
  }

  async remove(entity: string): Promise<void> {
    await this.ask("delete_entity", "DeleteEntity", { entity });
  }

  private async ask<Answer>(name: string, type: string, request: object): Promise<Answer> {
    type Response = Answer & { result: { result: number; error_message: string } };
    const [service, kind] = [`/sim/${name}`, `simulation_interfaces/srv/${type}`];
    const response = await this.bridge.call<Response>(service, kind, request);
    if (response.result.result !== OK) throw new Error(response.result.error_message);
    return response;
  }
}

function solidAsSdf(solid: Solid, size: number): string {
  const radius = `<radius>${size / 2}</radius>`;
  // The volume is in size³, and the moments about a level and the upright axis in mass × size².
  const [fields, volume, level, upright] = {
    box: [`<size>${size} ${size} ${size}</size>`, 1, 1 / 6, 1 / 6] as const,
    sphere: [radius, Math.PI / 6, 1 / 10, 1 / 10] as const,
    cylinder: [`${radius}<length>${size}</length>`, Math.PI / 4, 7 / 48, 1 / 8] as const,
  }[solid];
  const mass = DENSITY * volume * size ** 3;
  const [ixx, izz] = [level, upright].map((share) => share * mass * size ** 2);
  const geometry = `<geometry><${solid}>${fields}</${solid}></geometry>`;
  const paint = "<ambient>0.9 0.45 0.05 1</ambient><diffuse>0.9 0.45 0.05 1</diffuse>";
  return `<sdf version="1.9"><model name="${solid}"><link name="link">
    <inertial><mass>${mass}</mass>
      <inertia><ixx>${ixx}</ixx><iyy>${ixx}</iyy><izz>${izz}</izz></inertia></inertial>
    <collision name="collision">${geometry}</collision>
    <visual name="visual">${geometry}<material>${paint}</material></visual>
  </link></model></sdf>`;
}
