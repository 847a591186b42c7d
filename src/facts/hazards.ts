import type { Position, Trail } from "./trail.js";

/** How the analysis came to suspect a hazard, strongest first. The model learns what each is worth. */
export const EVIDENCE = [
  /** On every path that gets here. */
  "certain",
  "remote",
  "local",
  "random",
  /** A test or a loop bounds the value, but too loosely. */
  "loose",
  /** On some paths, which may not be feasible. */
  "possible",
  /** Nothing in sight rules it out. */
  "unchecked",
] as const;
export type Evidence = (typeof EVIDENCE)[number];

interface Kind {
  readonly cwe: number;
  /** What happens at the statement. `%` stands for the variable or function concerned. */
  readonly harm: string;
}

/** Models know a kind by its name, so a name never changes its meaning. */
export const HAZARD_KINDS = {
  command: { cwe: 78, harm: "% runs it as part of a command." },
  sql: { cwe: 89, harm: "% takes it as part of the SQL text." },
  path: { cwe: 22, harm: "% takes it as a file's path, which may lead out of the intended folder." },
  html: { cwe: 79, harm: "% writes it into the page without escaping it." },
  ldap: { cwe: 90, harm: "% takes it as part of an LDAP query." },
  xpath: { cwe: 643, harm: "% takes it as part of an XPath expression." },
  format: { cwe: 134, harm: "% takes it as a format string." },
  session: { cwe: 501, harm: "% stores it in the session, where other code will trust it." },
  redirect: { cwe: 601, harm: "% sends the browser to wherever it says." },
  code: { cwe: 94, harm: "% runs or loads it as code." },
  request: { cwe: 918, harm: "% makes the server request whatever address it holds." },
  object: { cwe: 502, harm: "% builds objects of whatever classes it names." },
  "weak-cipher": { cwe: 327, harm: "% uses a broken cipher or mode." },
  "weak-hash": { cwe: 328, harm: "% uses a hash for which collisions can be made." },
  "weak-random": { cwe: 330, harm: "% gives numbers that can be predicted." },
  "open-cookie": { cwe: 614, harm: "% sends the cookie without the Secure attribute." },
  "xml-entities": { cwe: 611, harm: "% makes a parser that resolves external entities." },
  "stack-overflow": { cwe: 121, harm: "This can write past the end of %, on the stack." },
  "heap-overflow": { cwe: 122, harm: "This can write past the end of %, on the heap." },
  overwrite: { cwe: 787, harm: "This can write past the end of %." },
  underwrite: { cwe: 124, harm: "This can write before the start of %." },
  overread: { cwe: 125, harm: "This can read past the end of %." },
  underread: { cwe: 125, harm: "This can read before the start of %." },
  unterminated: { cwe: 125, harm: "% reads it up to a terminator that it may not have." },
  "pointer-size": { cwe: 122, harm: "% gets the size of a pointer, not of what it points to." },
  overflow: { cwe: 190, harm: "The result can be too large for %." },
  underflow: { cwe: 191, harm: "The result can be too small for %." },
  "size-overflow": { cwe: 190, harm: "The size given to % can wrap around, which makes the block too short." },
  "huge-allocation": { cwe: 789, harm: "% allocates as much as it says, with no upper limit." },
  "zero-divisor": { cwe: 369, harm: "This divides by %, which can be zero." },
  leak: { cwe: 401, harm: "The function ends here without releasing the memory from %." },
  "lost-on-failure": { cwe: 401, harm: "If % fails, its null overwrites the only pointer to the old block." },
  "double-free": { cwe: 415, harm: "% frees it again." },
  "use-after-free": { cwe: 416, harm: "% is used after it was freed." },
  dangling: { cwe: 562, harm: "This returns the address of %, which ends with the function." },
  uninitialised: { cwe: 457, harm: "% is read before it is set." },
  "null-dereference": { cwe: 476, harm: "% is dereferenced while it can be null." },
  "unchecked-result": { cwe: 476, harm: "% is dereferenced with no test for null." },
  "late-null-test": { cwe: 476, harm: "% is tested for null only after it was dereferenced." },
} as const satisfies Record<string, Kind>;
export type HazardKind = keyof typeof HAZARD_KINDS;

/** Something that may go wrong at a statement. Whether it is reported is the model's decision. */
export interface Hazard extends Position {
  readonly kind: HazardKind;
  readonly evidence: Evidence;
  /** The variable or function concerned. */
  readonly subject: string;
  /** How the values involved got here, the main one last. */
  readonly causes: readonly Trail[];
  /** A word on the circumstances, for the model. It holds no name from the code. */
  readonly circumstance: string;
}

export function cweOf({ kind }: Pick<Hazard, "kind">): number {
  return HAZARD_KINDS[kind].cwe;
}
