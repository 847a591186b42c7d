import type { Audit, Occurrences, SplitAudit } from "../../research/audit/audit.js";
import { neutralise } from "../common/terminal.js";

const CELL_WIDTH = 16;

function share(count: number | null, { functions }: SplitAudit): string {
  return count === null ? "-" : `${count} (${((100 * count) / functions).toFixed(1)}%)`;
}

const ROWS: Readonly<Record<string, (split: SplitAudit) => string | number>> = {
  "": ({ split }) => (split === "none" ? "no split" : split),
  functions: ({ functions }) => functions,
  pairs: ({ pairs }) => pairs,
  vulnerable: (split) => share(split.vulnerable, split),
  "parsed in full": (split) => share(split.parse.full, split),
  "parsed in part": (split) => share(split.parse.partial, split),
  "not parsed": (split) => share(split.parse.failed, split),
  "with a copy in train": (split) => share(split.copiesInTrain, split),
  "AUC of size (chance 0.5)": ({ sizeAuc }) => sizeAuc?.toFixed(3) ?? "-",
  "shorter side is vulnerable": ({ shorterIsVulnerable }) => shorterIsVulnerable?.toFixed(3) ?? "-",
};

function listed(title: string, { count, examples }: Occurrences): string[] {
  return [`${title}: ${count}`, ...examples.map((ids) => `  ${neutralise(ids.join(" and "))}`)];
}

export function auditAsText(audit: Audit): string {
  const width = Math.max(...Object.keys(ROWS).map((title) => title.length));
  const table = Object.entries(ROWS).map(
    ([title, cell]) =>
      title.padEnd(width) + audit.splits.map((split) => ` ${cell(split)}`.padStart(CELL_WIDTH)).join(""),
  );
  const lines = [
    ...table,
    "",
    `Bodies that occur more than once: ${audit.duplicates.count}`,
    ...listed("Bodies in more than one split", audit.duplicatesAcrossSplits),
    ...listed("Bodies with both labels", audit.conflicts),
    ...listed("Groups in more than one split", audit.groupsAcrossSplits),
  ];
  return `${lines.join("\n")}\n`;
}
