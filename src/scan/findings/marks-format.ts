/** The marks file's form and text. It imports nothing of Node's, so the HTML report's script can use it too. */
import { compareText } from "../files/order.js";
import type { FindingKey, Mark, MarkEntry, MarksFile } from "../types.js";

export const MARKS_FILE: string = "vulnlens.marks.json";
export const MARKS_FORMAT: string = "vulnlens-marks";
export const MARKS_VERSION: number = 1;
export const VERDICTS: readonly Mark["verdict"][] = ["real", "false", "accepted"];

/** A new mark for the finding with these `keys`. Without a `mark`, it takes the present one away. */
export interface Marking {
  readonly keys: readonly FindingKey[];
  readonly mark?: Mark;
}

/** Equal for one finding in two scans, unless its statement or those beside it were edited. */
export function keyText(key: FindingKey): string {
  return JSON.stringify(keyFields(key));
}

function keyFields(key: FindingKey): FindingKey {
  const { path, function: name, cwe, statement, source, sink, steps, context, copy } = key;
  return { path, function: name, cwe, statement, source, sink, steps, context, copy };
}

function lineOf(entry: MarkEntry): string {
  const { path, function: name, cwe, ...hashes } = keyFields(entry);
  return JSON.stringify({
    path,
    function: name,
    cwe,
    verdict: entry.verdict,
    note: entry.note || undefined,
    ...hashes,
  });
}

/** The whole file, after the `markings`. It keeps every other entry. */
export function marksText({ relativeTo, entries }: Omit<MarksFile, "path">, markings: readonly Marking[] = []): string {
  const replaced = new Set(markings.flatMap(({ keys }) => keys.map(({ entry }) => entry)));
  const kept = new Map(entries.filter((_, at) => !replaced.has(at)).map((entry) => [keyText(entry), entry]));
  for (const { keys, mark } of markings) {
    for (const key of keys) {
      if (mark) kept.set(keyText(key), { ...key, ...mark });
      else kept.delete(keyText(key));
    }
  }
  const head = { format: MARKS_FORMAT, schemaVersion: MARKS_VERSION, relativeTo };
  return listText(head, "marks", Array.from(kept.values(), lineOf));
}

/** One sorted line for each entry, so that a review of the file shows what came and went. */
export function listText(head: object, name: string, entries: readonly string[]): string {
  const keys = Object.entries(head).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  const lines = entries.toSorted(compareText).map((entry) => `\n    ${entry}`);
  return `{\n${keys.join("")}  "${name}": [${lines.join(",")}\n  ]\n}\n`;
}
