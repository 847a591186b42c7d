import { LIBC_MODELS } from "./libc.js";
import type { Model } from "./model.js";

/** By the names that rows give in `model`. */
export const MODELS: Readonly<Record<string, Model>> = { ...LIBC_MODELS };
