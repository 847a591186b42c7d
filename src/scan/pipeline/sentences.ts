import { cweOf, HAZARD_KINDS, type Hazard } from "../../facts/hazards.js";
import type { Trail, Verb } from "../../facts/trail.js";
import { readNote, Use } from "../../facts/uses.js";

/** `%` stands for the variable or function concerned. */
const EVENTS: Readonly<Record<Verb, string>> = {
  remote: "% brings in data that a remote user controls.",
  local: "% brings in data from outside the program.",
  random: "% gives a number of any size.",
  entered: "The parameter % is filled from outside the program.",
  assigned: "The value flows into %.",
  constant: "%.",
  null: "% is set to null.",
  "found null": "This test allows for % being zero or null.",
  declared: "% is declared with no value.",
  buffer: "% has a fixed size.",
  allocated: "% allocates the block.",
  "may fail": "% gives null when it fails.",
  freed: "% frees the block.",
  copied: "The data is written into %.",
  unterminated: "% leaves the copy with no terminator.",
  passed: "The value is passed to %.",
  returned: "The value comes back from %.",
  sanitised: "% guards against another kind of harm, but not this one.",
  tested: "This test of % does not rule the harm out.",
  followed: "% is dereferenced.",
  created: "% makes the object with its unsafe defaults.",
};

const INJECTIONS = new Set([22, 78, 79, 89, 90, 94, 134, 501, 502, 601, 643, 918]);

function filled(sentence: string, subject: string): string {
  return sentence.replace("%", () => subject);
}

export function sentenceOfEvent({ verb, subject }: Trail): string {
  return filled(EVENTS[verb], subject);
}

/** What goes wrong, and what failed to stop it. */
export function sentenceOfHarm(hazard: Hazard): string {
  const { kind, subject, evidence } = hazard;
  const isInjection = INJECTIONS.has(cweOf(hazard));
  const harm = filled(HAZARD_KINDS[kind].harm, subject);
  if (evidence === "certain") return harm;
  if (evidence === "possible") return `${harm} That holds on some of the paths that lead here.`;
  if (evidence === "loose") return `${harm} The bound that applies here is too loose.`;
  if (evidence === "unchecked") {
    return isInjection
      ? `The text comes from the caller, and ${harm}`
      : `${harm} Nothing in this function rules that out.`;
  }
  return `${harm} ${isInjection ? "No sanitiser or validation lies on the way." : "No test on the way rules that out."}`;
}

/** The uses that are worth a sentence, the most telling first, each with the test that it calls for. */
const USES: readonly (readonly [Use, string, "upper" | "zero" | undefined])[] = [
  [Use.length, "a length", "upper"],
  [Use.writtenIndex, "an index to write at", "upper"],
  [Use.index, "an index", "upper"],
  [Use.allocationSize, "an allocation's size", "upper"],
  [Use.divisor, "a divisor", "zero"],
  [Use.sink, "part of a command, query, format or path", undefined],
  [Use.freed, "a pointer to free", undefined],
  [Use.pointerOffset, "a pointer's offset", "upper"],
  [Use.product, "a factor", "upper"],
  [Use.shift, "part of a shift", "upper"],
  [Use.sum, "part of a sum", "upper"],
  [Use.difference, "part of a difference", undefined],
  [Use.dereference, "a pointer to follow", "zero"],
  [Use.smaller, "part of a bounds test", undefined],
  [Use.argument, "an argument", undefined],
];
const ORIGINS = [
  "a remote user",
  "outside the program",
  "a random source",
  "decoded bytes",
  "a parameter",
  "a call",
  "a field or global",
];

/** What the facts say of a statement with no hazard, if anything. */
export function sentenceOfNotes(notes: readonly number[]): string | undefined {
  const read = notes.map(readNote).filter(({ origin }) => origin < ORIGINS.length);
  for (const [use, role, test] of USES) {
    const note = read.find((each) => each.use === use);
    if (!note) continue;
    const lack =
      test === "upper" && note.lacksUpper
        ? ", with no upper bound tested"
        : test === "zero" && note.lacksZeroTest
          ? ", with no test for zero or null"
          : "";
    return `A value from ${ORIGINS[note.origin]} is used as ${role}${lack}.`;
  }
  return undefined;
}
