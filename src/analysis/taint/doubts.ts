/** What speaks against a flow that no test in sight rules out. Each counts as two guesses, which hides it by default. */
import type { Step } from "../hazard.js";
import type { Harm } from "../library/java/rows.js";
import type { Entry } from "../project/java/entries.js";
import { type Label, STORED } from "./labels.js";
import { openQuoteOf } from "./texts.js";

/** Of a value's steps, but for the calls that only pass it on. Some test along a longer way has mostly been missed. */
const LONGEST_WAY = 8;
const MOST_FILES = 3;
/** What a console or a connection test offers on purpose. */
const OFFERED: ReadonlySet<Harm> = new Set(["sql", "nosql", "code", "command", "reflection", "regex", "request"]);
/** A stored name is harmless as a name, though it may hold a quote or a tag. */
const NAMED: ReadonlySet<Harm> = new Set(["path", "probe", "request", "code", "reflection", "redirect"]);

export function doubtOf(label: Label, harm: Harm, steps: readonly Step[], entry: Entry): number {
  const { cleared, before, kind, doubt } = label;
  const isStored = cleared & STORED && (NAMED.has(harm) || (harm === "sql" && !openQuoteOf(before)));
  const isOffered = entry.isForAdministrators && before === "" && OFFERED.has(harm);
  const isLong =
    steps.filter(({ message }) => !message.startsWith("It is passed")).length >= LONGEST_WAY &&
    new Set(steps.map(({ path }) => path)).size >= MOST_FILES;
  const isAdvised = entry.isValidatedByAspect && kind === "remote";
  return doubt + (isStored || isOffered || isLong || isAdvised ? 2 : 0);
}
