import { DEFAULT_THRESHOLD, type Hazard } from "../../analysis/hazard.js";
import { join, type Term, termOf } from "./terms.js";

const HAZARD = termOf("hazard");
const SCORE = termOf("hazard score");
const SCORE_BINS = 5;

/** Stored models know a kind of hazard by these words, so none may change. A rule's word comes before its CWE's. */
const KINDS: Readonly<Record<string, string>> = {
  "size-overflow": "size-overflow",
  "unchecked-null-result": "unchecked-result",
  "use-before-null-test": "late-null-test",
  22: "path",
  78: "command",
  79: "html",
  89: "sql",
  90: "ldap",
  94: "code",
  121: "stack-overflow",
  122: "heap-overflow",
  124: "underwrite",
  125: "overread",
  134: "format",
  170: "unterminated",
  190: "overflow",
  191: "underflow",
  327: "weak-cipher",
  328: "weak-hash",
  330: "weak-random",
  369: "zero-divisor",
  401: "leak",
  415: "double-free",
  416: "use-after-free",
  457: "uninitialised",
  476: "null-dereference",
  501: "session",
  502: "object",
  562: "dangling",
  601: "redirect",
  611: "xml-entities",
  614: "open-cookie",
  643: "xpath",
  787: "overwrite",
  789: "huge-allocation",
  918: "request",
};

/** The same for evidence. Any other is "certain" or "possible", by its score. */
const EVIDENCE: Readonly<Record<string, string>> = {
  remote: "remote",
  local: "local",
  operator: "local",
  random: "random",
  loop: "loose",
  "off by one": "loose",
  "loose test": "loose",
  library: "unchecked",
};

/** Kinds that are judged alike, so that what is learned of one carries over to a rarer one. */
const FAMILIES: ReadonlyMap<number, string> = new Map([
  ...[22, 78, 79, 89, 90, 94, 134, 501, 502, 601, 643, 918].map((cwe): [number, string] => [cwe, "injection"]),
  ...[327, 328, 330, 611, 614].map((cwe): [number, string] => [cwe, "configuration"]),
  ...[121, 122, 124, 125, 170, 787].map((cwe): [number, string] => [cwe, "bounds"]),
  ...[415, 416].map((cwe): [number, string] => [cwe, "lifetime"]),
]);

/** What lies between a hazard's cause and its harm. Each test there may rule the path out in a way the analysis misses. */
export interface Way {
  readonly tests: number;
  /** One of them decides whether the harm is reached. */
  readonly isGuarded: boolean;
}

export function addHazardTerms(terms: Term[], hazard: Hazard, isJava: boolean, { tests, isGuarded }: Way): void {
  const { rule, cwe, score } = hazard;
  const kind = join(HAZARD, termOf(KINDS[rule] ?? KINDS[cwe] ?? rule));
  const family = join(HAZARD, termOf(FAMILIES.get(cwe) ?? String(cwe)));
  const evidence = termOf(EVIDENCE[hazard.evidence] ?? (score >= DEFAULT_THRESHOLD ? "certain" : "possible"));
  const [ownCase, familyCase] = [join(kind, evidence), join(family, evidence)];
  const distance = termOf(tests < 3 ? "near" : tests < 6 ? "far" : "very far");
  terms.push(
    join(HAZARD, evidence),
    join(join(HAZARD, evidence), distance),
    join(familyCase, distance),
    familyCase,
    ownCase,
    join(ownCase, isJava ? 1 : 2),
    join(join(familyCase, termOf("")), isGuarded ? 5 : 6),
    join(kind, termOf(`by ${hazard.evidence}`)),
    join(SCORE, Math.floor(SCORE_BINS * score)),
  );
}
