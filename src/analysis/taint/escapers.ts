/**
 * A quick escaper copies whole runs between the characters that it replaces, and gives its text back if it found none.
 * Only its indexes show that, and they are not followed. So it is credited with the characters that it looks for.
 */
import type { JavaDefinition } from "../ir/java/definitions.js";
import { maskOf } from "./characters.js";
import { CHARACTER } from "./evaluate.js";
import { type Label, withFacts } from "./labels.js";
import type { Run } from "./run.js";
import { mapLabels, type Value } from "./values.js";

const MARKUP = "<>&\"'";
const ENTITIES = [
  ["<", "&lt;"],
  [">", "&gt;"],
  ["&", "&amp;"],
  ['"', "&quot;"],
  ["'", "&#39;"],
  ["'", "&#x27;"],
  ["'", "&apos;"],
];
const BUILDERS: readonly string[] = ["append", "write"];

/** `key` is an index of an array, or a key of a map. */
export function lookUp(run: Run, key: readonly Label[]): void {
  for (const { origin } of key) if (origin.step.startsWith(CHARACTER)) run.tabled.add(origin.root);
}

/** The characters whose entities its file spells out, as a table of them would. */
function entitiesBeside({ owner }: JavaDefinition): number {
  const texts = new Set(owner.file.tokens.texts);
  return maskOf(ENTITIES.flatMap(([character, entity]) => (texts.has(`"${entity}"`) ? character : [])).join(""));
}

export function escaped(run: Run, definition: JavaDefinition, result: Value): Value {
  for (const root of run.tabled) run.sought.set(root, (run.sought.get(root) ?? 0) | entitiesBeside(definition));
  if (run.sought.size === 0 || !BUILDERS.some((name) => definition.mentions(name))) return result;
  return mapLabels(result, (label) => {
    const lacks = label.kind ? 0 : (run.sought.get(label.origin.root) ?? 0) & maskOf(MARKUP);
    const hasSeveral = (lacks & (lacks - 1)) !== 0;
    return hasSeveral ? withFacts(label, { lacks, cleared: 0 }) : label;
  });
}
