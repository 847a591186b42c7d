import { cweOf, type Hazard } from "../../facts/hazards.js";
import { NOTE } from "../../facts/uses.js";
import { join, type Term, termOf } from "./terms.js";

const USE = termOf("use");
const HAZARD = termOf("hazard");
const VIEWS = [
  NOTE.use | NOTE.origin,
  NOTE.use | NOTE.tests,
  NOTE.use | NOTE.history,
  NOTE.use | NOTE.origin | NOTE.tests,
];

/** Kinds that are judged alike, so that what is learned of one carries over to a rarer one. */
const FAMILIES: ReadonlyMap<number, string> = new Map([
  ...[22, 78, 79, 89, 90, 94, 134, 501, 502, 601, 643, 918].map((cwe): [number, string] => [cwe, "injection"]),
  ...[327, 328, 330, 611, 614].map((cwe): [number, string] => [cwe, "configuration"]),
  ...[121, 122, 124, 125, 787].map((cwe): [number, string] => [cwe, "bounds"]),
  ...[415, 416].map((cwe): [number, string] => [cwe, "lifetime"]),
]);

/** Adds what a statement does with which sort of value, from several angles. */
export function addNoteTerms(terms: Term[], notes: readonly number[]): void {
  for (let at = 0; at < notes.length; at++) {
    if (notes.indexOf(notes[at]) < at) continue;
    for (let view = 0; view < VIEWS.length; view++) terms.push(join(USE + view, notes[at] & VIEWS[view]));
  }
}

/** What lies between a hazard's cause and its harm. Each test there may rule the path out in a way the analysis misses. */
export interface Way {
  readonly tests: number;
  /** One of them decides whether the harm is reached. */
  readonly isGuarded: boolean;
}

export function addHazardTerms(terms: Term[], hazard: Hazard, isJava: boolean, { tests, isGuarded }: Way): void {
  const kind = join(HAZARD, termOf(hazard.kind));
  const family = join(HAZARD, termOf(FAMILIES.get(cweOf(hazard)) ?? String(cweOf(hazard))));
  const evidence = termOf(hazard.evidence);
  const [ownCase, familyCase] = [join(kind, evidence), join(family, evidence)];
  const circumstance = termOf(hazard.circumstance);
  const distance = termOf(tests < 3 ? "near" : tests < 6 ? "far" : "very far");
  terms.push(
    join(HAZARD, evidence),
    join(join(HAZARD, evidence), distance),
    join(familyCase, distance),
    familyCase,
    ownCase,
    join(ownCase, circumstance),
    join(familyCase, circumstance),
    join(ownCase, isJava ? 1 : 2),
    join(join(familyCase, circumstance), isGuarded ? 5 : 6),
  );
}
