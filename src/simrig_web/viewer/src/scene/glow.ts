import { Color, Mesh, type Object3D } from "three";

const GLOW = new Color(0.42, 0.2, 0.02);

/** Lights up some visuals, until it is given others. */
export class Glow {
  private visuals: Object3D[] = [];
  private readonly originals = new Map<{ emissive: Color }, Color>();

  constructor(private readonly onChange: () => void) {}

  show(visuals: Object3D[]): void {
    const isSame = (visual: Object3D, index: number) => visual === this.visuals[index];
    if (visuals.length === this.visuals.length && visuals.every(isSame)) return;
    this.visuals = visuals;
    for (const [material, emissive] of this.originals) material.emissive = emissive;
    this.originals.clear();
    for (const visual of visuals) {
      visual.traverse((each) => {
        for (const material of each instanceof Mesh ? [each.material].flat() : []) {
          if (!material.emissive) continue;
          this.originals.set(material, material.emissive);
          material.emissive = GLOW;
        }
      });
    }
    this.onChange();
  }
}
