import type { Row } from "../../../data/rows.js";
import { encoderNamed } from "../../detectors/encoders.js";
import { detectorNamed } from "../../detectors/registry.js";
import { resolveSettings, type Settings } from "../../detectors/settings.js";
import type { Encoder } from "../../features/encoded.js";
import { type PreparedFunction, prepareRow } from "./examples.js";

/** Names an encoder in plain data, so that it can cross threads. */
export interface EncoderChoice {
  readonly detector: string;
  readonly features: string;
  readonly settings: Settings;
}

export async function encoderFor(choice: EncoderChoice): Promise<Encoder> {
  const detector = await detectorNamed(choice.detector);
  return encoderNamed(detector, choice.features, resolveSettings(detector.settings, choice.settings, detector.name));
}

export async function prepareRows(rows: readonly Row[], choice: EncoderChoice): Promise<PreparedFunction[][]> {
  const encoder = await encoderFor(choice);
  const prepared: PreparedFunction[][] = [];
  for (const row of rows) prepared.push(await prepareRow(row, encoder));
  return prepared;
}
