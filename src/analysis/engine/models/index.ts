import { LIBC_MODELS } from "./libc.js";
import { MATH_MODELS } from "./math.js";
import type { Model } from "./model.js";
import { ALGORITHM_MODELS } from "./std-algorithms.js";
import { CONTAINER_MODELS } from "./std-containers.js";
import { LOCK_MODELS } from "./std-locks.js";
import { OPTIONAL_MODELS } from "./std-optionals.js";
import { OWNER_MODELS } from "./std-owners.js";
import { STREAM_MODELS } from "./std-streams.js";
import { STRING_MODELS } from "./std-strings.js";

/** By the names that rows give in `model`. */
export const MODELS: Readonly<Record<string, Model>> = {
  ...LIBC_MODELS,
  ...MATH_MODELS,
  ...ALGORITHM_MODELS,
  ...CONTAINER_MODELS,
  ...LOCK_MODELS,
  ...OPTIONAL_MODELS,
  ...OWNER_MODELS,
  ...STREAM_MODELS,
  ...STRING_MODELS,
};
