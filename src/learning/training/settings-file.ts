import { readFile } from "node:fs/promises";
import { UserError } from "../../base/errors.js";
import { suggestion } from "../../base/spelling.js";
import { causeOf } from "../../base/system-error.js";
import { allDetectors } from "../detectors/registry.js";
import type { Settings } from "../detectors/settings.js";

/** Reads the JSON object of `train --config`. */
export async function readSettings(path: string): Promise<Settings> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  let stored: unknown;
  try {
    stored = JSON.parse(legacyHookDecode(await readFile(path), "utf-8"));
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${causeOf(error)}`);
  }
  if (Object(stored) !== stored || Array.isArray(stored)) throw new UserError(`${path} must hold one JSON object`);
  const detectors = await allDetectors();
  const keys = detectors.flatMap(({ settings }) => Object.keys(settings));
  const unknown = Object.keys(stored as Settings).find((key) => !keys.includes(key));
  // With no name near, the detector lists its own.
  const nearest = unknown && suggestion(unknown, keys);
  if (nearest) throw new UserError(`${path}: there is no setting "${unknown}"${nearest}`);
  return stored as Settings;
}
