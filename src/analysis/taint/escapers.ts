/**
 * A quick escaper copies whole runs between the characters that it replaces, and gives its text back if it found none.
 * Only its indexes show that, and they are not followed. So it is credited with the characters that it looks for.
 */
import type { JavaDefinition } from "../ir/java/definitions.js";
import { maskOf } from "./characters.js";
import { withFacts } from "./labels.js";
import type { Run } from "./run.js";
import { mapLabels, type Value } from "./values.js";

const MARKUP = "<>&\"'";
const BUILDERS: readonly string[] = ["append", "write"];

export function escaped(run: Run, definition: JavaDefinition, result: Value): Value {
  if (run.sought.size === 0 || !BUILDERS.some((name) => definition.mentions(name))) return result;
  return mapLabels(result, (label) => {
    const lacks = label.kind ? 0 : (run.sought.get(label.origin.root) ?? 0) & maskOf(MARKUP);
    const hasSeveral = (lacks & (lacks - 1)) !== 0;
    return hasSeveral ? withFacts(label, { lacks, cleared: 0 }) : label;
  });
}
