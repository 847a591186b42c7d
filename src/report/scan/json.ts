import type { ScanResult } from "../../scan/types.js";
import { neutralise } from "../common/terminal.js";

/** The result as JSON, in pieces, with one line for each skipped file and each function. */
export function* scanAsJson({ skipped, notices, functions, hidden, ...head }: ScanResult): Generator<string> {
  yield "{\n";
  for (const [key, value] of Object.entries(head)) yield `  "${key}": ${oneLine(value)},\n`;
  yield* list("skipped", skipped);
  yield ",\n";
  yield* list("functions", functions);
  for (const [key, items] of Object.entries({ notices, hidden })) {
    if (!items) continue;
    yield ",\n";
    yield* list(key, items);
  }
  yield "\n}\n";
}

function* list(key: string, items: readonly unknown[]): Generator<string> {
  yield `  "${key}": [`;
  for (const [index, item] of items.entries()) yield `${index > 0 ? "," : ""}\n    ${oneLine(item)}`;
  yield items.length > 0 ? "\n  ]" : "]";
}

/** JSON allows some characters that a terminal obeys. Their escapes mean the same to a parser. */
function oneLine(value: unknown): string {
  return neutralise(JSON.stringify(value));
}
