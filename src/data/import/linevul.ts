import { textOf } from "./values.js";

const squeeze = (line: string): string => line.replace(/\s+/g, "");

/**
 * The lines of `code`, from 1, that LineVul's `flaw_line` quotes. Its `flaw_line_index` counts from 0 and is often
 * wrong, so it only chooses among lines that read the same. So does lying next to another flaw line.
 */
export function findFlawLines(code: string, flawText: unknown, flawIndex: unknown): number[] {
  const lines = code.split(/\r\n?|\n/).map(squeeze);
  const hints = (textOf(flawIndex)?.match(/\d+(\.\d+)?/g) ?? []).map(Number);
  const candidates = (textOf(flawText)?.split("/~/") ?? [])
    .map(squeeze)
    .map((flaw) => lines.flatMap((line, at) => (flaw !== "" && line === flaw ? [at] : [])));
  const narrow = (position: number, expected: readonly number[]): void => {
    const agreed = candidates[position].filter((at) => expected.includes(at));
    if (agreed.length > 0) candidates[position] = agreed;
  };
  const beside = (position: number, step: number): void =>
    narrow(position, candidates[position - step]?.map((at) => at + step) ?? []);
  const positions = [...candidates.keys()];
  for (const position of positions) narrow(position, [hints[position]]);
  for (const position of positions) beside(position, 1);
  for (const position of positions.reverse()) beside(position, -1);
  return [...new Set(candidates.flat())].map((at) => at + 1).sort((a, b) => a - b);
}
