import { neutralise } from "../common/terminal.js";
import type { GraphView } from "./view.js";

const SCHEMA_VERSION = 1;

/** The graphs as JSON, with one line for each node, edge and piece of syntax. */
export function graphsAsJson(views: readonly GraphView[]): string {
  const functions = views.map((view) => {
    const fields = Object.entries(view).map(([key, value]) => `      "${key}": ${field(value)}`);
    return `    {\n${fields.join(",\n")}\n    }`;
  });
  return `{\n  "schemaVersion": ${SCHEMA_VERSION},\n  "functions": [\n${functions.join(",\n")}\n  ]\n}\n`;
}

function field(value: unknown): string {
  if (!Array.isArray(value) || value.length === 0) return neutralise(JSON.stringify(value));
  return `[\n${value.map((item) => `        ${field(item)}`).join(",\n")}\n      ]`;
}
