import type { FixListing } from "../../data/mine/list-fixes.js";
import { groupBy } from "../../learning/metrics/groups.js";
import type { ReplayedFix } from "../../scan/replay/outcome.js";
import type { ReplaySummary, Share, Tally } from "../../scan/replay/summary.js";
import { neutralise } from "../common/terminal.js";

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function cellsOf({ count, share, interval }: Share): string[] {
  return [`${count} (${percent(share)})`, interval ? `${percent(interval.low)} to ${percent(interval.high)}` : "-"];
}

export function tallyTable(heading: string, tallies: readonly (readonly [string, Tally])[]): string[] {
  const rows = [
    [heading, "fixes", "caught", "95% interval", "rose", "95% interval"],
    ...tallies.map(([name, { fixes, caught, rose }]) => [name, String(fixes), ...cellsOf(caught), ...cellsOf(rose)]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
}

function linesOf(fix: ReplayedFix): string[] {
  const title = `${fix.commit.replace(/^([\da-f]{12})[\da-f]{28,}$/i, "$1")}  ${fix.kind}: ${fix.outcome}`;
  if ("problem" in fix) return [`${title}: ${fix.problem}`];
  return [
    `${title}, ${fix.before} before and ${fix.after} after`,
    ...fix.gone.map(({ path, line, cwe, message }) => `  gone: ${path}:${line}: CWE-${cwe}: ${message}`),
    ...fix.skipped.map((skipped) => `  skipped: ${skipped}`),
  ];
}

export function summaryAsLines({ total, kinds, missing, failed }: ReplaySummary): string[] {
  return [
    ...tallyTable("kind", [...Object.entries(kinds), ["all", total]]),
    "",
    "Caught: the fix lowered the number of findings of its kind in the files that it changes.",
    "Rose: it raised the number, which shows how many catches may be chance.",
    ...(missing > 0 ? [`Missing from the repository, and left out of the table: ${missing}.`] : []),
    ...(failed > 0 ? [`Failed in the analysis, and counted as not caught: ${failed}.`] : []),
  ];
}

export function replayAsText(replay: ReplaySummary & { readonly fixes: readonly ReplayedFix[] }): string {
  return `${[...replay.fixes.flatMap(linesOf), "", ...summaryAsLines(replay)].map(neutralise).join("\n")}\n`;
}

export function listingAsText({ fixes, leftOut }: FixListing, output: string): string {
  const kinds = Array.from(
    groupBy(fixes, ({ kind }) => kind),
    ([kind, its]) => `${kind} ${its.length}`,
  );
  const reasons = Object.entries(leftOut).map(([reason, count]) => `Left out, ${count}: ${reason}.`);
  return `${[`Listed in ${neutralise(output)}: ${fixes.length} (${kinds.sort().join(", ")}).`, ...reasons].join("\n")}\n`;
}
