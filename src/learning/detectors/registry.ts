import { UserError } from "../../base/errors.js";
import type { Detector } from "./detector.js";
import { trainingSettings } from "./settings.js";

/** Each loads only when it is asked for, so that a scan starts quickly. A model of the same name is bundled. */
const DETECTORS: Map<string, () => Promise<Detector>> = new Map<string, () => Promise<Detector>>([
  ["lens", async () => (await import("./lens.js")).lens],
  ["judge", async () => (await import("./judge.js")).judge],
  ["devign", async () => (await import("./devign.js")).devign],
  ["reveal", async () => (await import("./reveal.js")).reveal],
  ["ivdetect", async () => (await import("./ivdetect.js")).ivdetect],
  ["deepwukong", async () => (await import("./deepwukong.js")).deepwukong],
]);

export const DETECTOR_NAMES: readonly string[] = [...DETECTORS.keys()];

const OWN: Map<string, Detector> = new Map();
/** It becomes part of file names. */
const OWN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.+-]{0,39}$/u;

export async function detectorNamed(name: string): Promise<Detector> {
  const detector = OWN.get(name) ?? (await DETECTORS.get(name)?.());
  if (detector) return detector;
  throw new UserError(
    `there is no detector named "${name}"; there are ${[...DETECTOR_NAMES, ...OWN.keys()].join(", ")}, and one of your own needs --detector-module or registerDetector`,
  );
}

export async function allDetectors(): Promise<Detector[]> {
  return Promise.all([...DETECTOR_NAMES, ...OWN.keys()].map(detectorNamed));
}

/** A user's own detector. It lives on this thread alone, and nothing of it is cached, since its code may be changing. */
export function ownDetector(name: string): Detector | undefined {
  return OWN.get(name);
}

/** Lets this thread train and load models of a user's own architecture. */
export function registerDetector(detector: Detector): void {
  const { name, settings, encoder, build }: Partial<Detector> = Object(detector);
  if (typeof name !== "string" || !OWN_NAME.test(name)) {
    throw new UserError(
      `a detector's "name" must be up to 40 letters, digits and _.+- and start with a letter or digit`,
    );
  }
  if (DETECTOR_NAMES.includes(name)) throw new UserError(`"${name}" is a bundled detector's name`);
  for (const [key, method] of Object.entries({ encoder, build })) {
    if (typeof method !== "function") throw new UserError(`the detector ${name} has no function "${key}"`);
  }
  if (Object.keys(trainingSettings({})).some((key) => !(key in Object(settings)))) {
    throw new UserError(`the "settings" of the detector ${name} must include those of trainingSettings({})`);
  }
  OWN.set(name, detector);
}
