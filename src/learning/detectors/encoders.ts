import { UserError } from "../../base/errors.js";
import type { Encoder } from "../features/encoded.js";
import type { Detector } from "./detector.js";
import type { TrainingSettings } from "./settings.js";

/** The encoder that a model or a checkpoint names, whichever one its settings would choose for a new model. */
export function encoderNamed(detector: Detector, name: string, settings: TrainingSettings): Encoder {
  const encoders = detector.encoders ?? [detector.encoder(settings)];
  const encoder = encoders.find((one) => one.name === name);
  if (encoder) return encoder;
  const known = encoders.map((one) => one.name).join(", ");
  throw new UserError(
    `it reads the features "${name}", which this vulnlens lacks (${detector.name} has ${known}); upgrade vulnlens`,
  );
}
