import { UserError } from "../../base/errors.js";
import type { Detector } from "./detector.js";

/** Each loads only when it is asked for, so that a scan starts quickly. A model of the same name is bundled. */
const DETECTORS: Map<string, () => Promise<Detector>> = new Map<string, () => Promise<Detector>>([
  ["lens", async () => (await import("./lens.js")).lens],
  ["devign", async () => (await import("./devign.js")).devign],
  ["reveal", async () => (await import("./reveal.js")).reveal],
  ["ivdetect", async () => (await import("./ivdetect.js")).ivdetect],
  ["deepwukong", async () => (await import("./deepwukong.js")).deepwukong],
]);

export const DETECTOR_NAMES: readonly string[] = [...DETECTORS.keys()];

export async function detectorNamed(name: string): Promise<Detector> {
  const load = DETECTORS.get(name);
  if (!load) throw new UserError(`there is no detector named "${name}"; there are ${DETECTOR_NAMES.join(", ")}`);
  return load();
}

/** Lets this thread train and load models of a user's own architecture. */
export function registerDetector(detector: Detector): void {
  if (DETECTOR_NAMES.includes(detector.name)) throw new UserError(`"${detector.name}" is a bundled detector's name`);
  DETECTORS.set(detector.name, async () => detector);
}
