import type {
  CommonFile as LibraryFile,
  CommonRule as Rule,
  CommonSection as Section,
} from "../analysis/library/common-schema.js";
import type { LibraryFile as OwnFile, Rule as OwnRule } from "../analysis/library/schema.js";

export type { LibraryFile, Rule, Section };

function isCommon({ source, value, reads }: OwnRule): boolean {
  return source !== "operator" && value !== "end" && value !== "comparison" && !Array.isArray(reads?.at);
}

/** A user's file, without the rows for C and C++ that only the analysis of paths can read. */
export function commonPartOf(file: OwnFile): LibraryFile {
  const calls = Object.entries(file.c?.calls ?? {}).filter(([, rule]) => isCommon(rule));
  return { ...file, c: { ...file.c, calls: Object.fromEntries(calls) as Record<string, Rule> } };
}
