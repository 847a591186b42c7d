import type { Rule } from "../engine/checker.js";
import type { Hazard, Step } from "../hazard.js";
import type { Call } from "../ir/instructions.js";
import type { LibraryMethod } from "../library/java/method.js";
import type { Harm, JavaRow } from "../library/java/rows.js";
import type { Label } from "./labels.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import type { Need } from "./summary.js";
import type { Value } from "./values.js";

/** A rule of what must not reach a sink. */
export interface FlowRule extends Rule {
  readonly harms: readonly Harm[];
  /** What the sink does, after its name: "runs it as a command". */
  readonly does: string;
  /** One source that reaches several sinks of a function is one flaw, as when a file is tested and then opened. */
  readonly isOnePerSource?: boolean;
  /** Whether a value with this label can do the harm, were it hostile. More text after `before` never turns no to yes. */
  canHarm(label: Label): boolean;
  /** The evidence, if that is not just the label's kind. Undefined passes it over. */
  evidenceOf?(label: Label, harm: Harm, run: Run, sink: Step): string | undefined;
  /** The evidence against a value that the source spells out. */
  evidenceOfLiteral?(value: Value, harm: Harm, run: Run, sink: Step): string | undefined;
}

/** A call of a library's method. */
export interface Use {
  readonly method: LibraryMethod;
  /** Those whose conditions hold. */
  readonly rows: readonly JavaRow[];
  /** The object is the first. */
  readonly given: readonly Value[];
  /** The same, without the object. */
  readonly rest: readonly Value[];
}

/** A flaw of the function itself, which needs no input. */
export interface Report {
  readonly rule: Rule;
  readonly evidence: string;
  readonly steps: readonly Step[];
  readonly doubt?: number;
}

/** The hooks are called only in the function that is being scanned, and not while a callee is summarised. */
export interface FlowChecker {
  readonly rules: readonly (Rule | FlowRule)[];
  /** Whether a function that makes this call needs to be run though it has no input. */
  wants?(method: LibraryMethod): boolean;
  onUse?(run: Run, state: State, use: Use): void;
  /** A value is given to a variable, a field or a parameter of this name. */
  onName?(run: Run, state: State, name: string, value: Value): void;
  onReturn?(run: Run, state: State, value: Value): void;
  /** Gives the function's hazards, less those that another of them already tells. */
  sift?(hazards: Hazard[], run: Run): Hazard[];
  readonly watcher?: Watcher;
}

/** It sees callees too, while they are summarised. */
export interface Watcher {
  /** After any call. One that does not return has no result. */
  onCall?(run: Run, state: State, call: Call, given: readonly Value[], result: Value | undefined): void;
  /** A label is at a sink, and has not yet been judged. */
  onReach?(run: Run, state: State, need: Need): void;
}
