import type { DetectorResults } from "../../research/study/results.js";
import type { Variant } from "../../research/study/variants.js";
import { type Html, html, table } from "../common/html.js";
import { NONE } from "./table.js";

const EXAMPLE_COLUMNS: readonly [Variant, string][] = [
  ["base", "RQ2: the model"],
  ["twin", "RQ3: its twin"],
  ["clone1", "RQ4: 1 transformation"],
  ["clone15", "RQ4: 15 transformations"],
];

/** The paper's Table 4, with the function that it is about. */
export function exampleTable({ example, functions }: DetectorResults): Html | undefined {
  const own = functions.find(({ id }) => id === example?.id);
  if (!example || !own) return undefined;
  const linesOf = (ids: readonly number[]): string => {
    const lines = [...new Set(ids.filter((id) => id >= 0).map((id) => own.lines[id]))].sort((a, b) => a - b);
    return [...lines, ...(ids.some((id) => id < 0) ? ["junk"] : [])].join(", ") || "none";
  };
  const patched = new Set(own.patch.map((id) => own.lines[id]));
  const source = example.code.split(/\r\n|\r|\n/).map((text, at) => {
    const line = `${String(at + 1).padStart(4)}  ${text}\n`;
    return patched.has(at + 1) ? html`<mark>${line}</mark>` : line;
  });
  const rows = own.explanations.map(({ explainer, top }) => [
    explainer,
    ...EXAMPLE_COLUMNS.map(([variant]) => (top[variant] ? linesOf(top[variant]) : NONE)),
  ]);
  const truth =
    own.patch.length > 0
      ? `Flawed lines: ${linesOf(own.patch)}. The slice: ${linesOf(own.slice)}.`
      : "The data does not say which of its lines are flawed.";
  return html`<p>${own.id}. ${truth}</p>
${table(["Explainer", ...EXAMPLE_COLUMNS.map(([, title]) => title)], rows)}<pre>${source}</pre>`;
}
