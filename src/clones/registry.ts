import type { Rule } from "./rule.js";
import { rename } from "./rules/rename.js";

export const RULES: readonly Rule[] = [rename];
