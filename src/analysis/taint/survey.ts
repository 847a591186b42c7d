/** Which functions can have to do with input at all, as their outlines show. No others are run. */
import { Recent } from "../../base/recent.js";
import { LimitError } from "../../code/source/limits.js";
import type { Field, Global, Procedure } from "../ir/instructions.js";
import type { JavaDefinition } from "../ir/java/definitions.js";
import type { JavaLibrary } from "../library/java/library.js";
import { type Entry, entryOf } from "../project/java/entries.js";
import type { Recorded, Recorder } from "../project/java/recorder.js";
import type { FlowChecker } from "./checker.js";
import { isInputField, writersOf } from "./fields.js";
import type { Kind } from "./labels.js";
import { type Outline, outlineOf } from "./outlines.js";

/** Who besides remote users is taken to be hostile. */
export type Threat = "remote" | "local" | "library";

/** How far a function may be from a source that it learns of. A short callee is one step, and any other two. */
export const FARTHEST_SOURCE: number = 6;
const LONGEST_GETTER = 60;
const FARTHEST_SECRET = 2;
const FARTHEST_HARM = 4;
const FARTHEST_COMMAND = 3;
/** Of the functions whose instructions are kept, since they have been run or will be. */
const MOST_KEPT_TOKENS = 80_000;
/** Of those that have only been outlined. Few are ever run, and what is dropped soon costs the collector little. */
const MOST_OUTLINED_TOKENS = 2000;

type KeptProcedures = Recent<Recorded<Procedure>, JavaDefinition>;
type Sort = "takesSecret" | "harms" | "runs";
type Memo<Value> = Map<JavaDefinition, Recorded<Value>>;

/** The greatest distance at which something is known not to be, and the least at which it is. */
interface Reach {
  notAt: number;
  no: Recorded<boolean> | undefined;
  at: number;
  yes: Recorded<boolean> | undefined;
}

function knownAt(reach: Reach | undefined, distance: number): Recorded<boolean> | undefined {
  return reach && (distance <= reach.notAt ? reach.no : distance >= reach.at ? reach.yes : undefined);
}

/** Whether a function needs the path engine. It is asked with the outline, so that few are lowered twice. */
export type Glance = (procedure: Procedure, survey: Survey) => boolean;

/** To its callers, a function that is past a limit is unknown code. Its own scan says why. */
export function withinLimits<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

export class Survey {
  private readonly inUse: KeptProcedures = new Recent(MOST_KEPT_TOKENS, (_, { size }) => size);
  private readonly outlined: KeptProcedures = new Recent(MOST_OUTLINED_TOKENS, (_, { size }) => size);
  private readonly outlines: Memo<Outline> = new Map();
  private readonly entries: Memo<Entry> = new Map();
  private readonly producers: Map<JavaDefinition, Reach> = new Map();
  private readonly sinks: Record<Sort, Map<JavaDefinition, Reach>> = {
    takesSecret: new Map(),
    harms: new Map(),
    runs: new Map(),
  };
  private readonly filled: Map<Field | Global, Reach> = new Map();

  constructor(
    private readonly library: JavaLibrary,
    readonly checkers: readonly FlowChecker[],
    private readonly threats: readonly Threat[],
    private readonly recorder: Recorder,
    private readonly glance: Glance,
  ) {}

  isHostile(kind: Kind): boolean {
    if (kind === "local" || kind === "decoded") return this.threats.includes("local");
    return kind !== "library" || this.threats.includes(kind);
  }

  procedureOf(definition: JavaDefinition): Procedure {
    const procedure = this.loweredOf(definition);
    this.inUse.set(definition, procedure);
    return procedure.value;
  }

  private loweredOf(definition: JavaDefinition): Recorded<Procedure> {
    const kept = this.inUse.get(definition) ?? this.outlined.get(definition);
    if (kept) this.recorder.use(kept);
    return kept ?? this.recorder.record(() => definition.lower());
  }

  entryOf(definition: JavaDefinition): Entry {
    return this.recorder.remember(this.entries, definition, () => entryOf(definition, this.library));
  }

  /** With only the inputs that count in this scan. */
  inputsOf(definition: JavaDefinition): Entry {
    const entry = this.entryOf(definition);
    return { ...entry, inputs: this.hostileAmong(definition, entry.inputs) };
  }

  private hostileAmong(definition: JavaDefinition, inputs: Entry["inputs"]): Entry["inputs"] {
    if (!inputs.some(Boolean)) return inputs;
    const isExposed = (): boolean => {
      const outline = this.outlineOf(definition);
      return outline.isExposed || (outline.spellsCommand && this.reaches("runs", definition, FARTHEST_COMMAND));
    };
    const plain = this.isHostile("library")
      ? "library"
      : inputs.includes("parameter") && isExposed()
        ? "parameter"
        : undefined;
    return inputs.map((kind) => (kind === "parameter" ? plain : kind && this.isHostile(kind) ? kind : undefined));
  }

  isWorthRunning(definition: JavaDefinition): boolean {
    const { isSuspect, givenLiterals, takesSecret } = this.outlineOf(definition);
    // A library's every method has input, also in its fields.
    const mayHarm = (): boolean => this.reaches("harms", definition, FARTHEST_HARM);
    return (
      isSuspect ||
      takesSecret ||
      this.hostileAmong(definition, this.entryOf(definition).inputs).some(
        (kind) => kind && (kind !== "library" || mayHarm()),
      ) ||
      this.produces(definition, FARTHEST_SOURCE) ||
      givenLiterals.some((body) => this.takesSecret(body)) ||
      (this.isHostile("library") && mayHarm() && !definition.isStatic)
    );
  }

  /** Whether it may come by a label that no parameter has brought. */
  produces(definition: JavaDefinition, distance: number): boolean {
    const known = knownAt(this.producers.get(definition), distance);
    // Most answers are known, and then need no closure.
    if (known) return this.recorder.use(known);
    return this.within(this.producers, definition, distance, () => {
      const outline = withinLimits(() => this.outlineOf(definition));
      if (!outline || outline.produces || distance === 0) return outline?.produces ?? false;
      return (
        outline.callees.some((body) => this.gives(body, distance)) ||
        outline.fields.some((field) => this.isFilled(field, distance > 2 ? 2 : 0))
      );
    });
  }

  /** Whether a caller with this far to go may get a label from it. */
  gives(callee: JavaDefinition, distance: number): boolean {
    const left = distance - (callee.size <= LONGEST_GETTER ? 1 : 2);
    return left >= 0 && this.produces(callee, left);
  }

  fills(writer: JavaDefinition, distance: number = 2): boolean {
    const { inputs } = this.entryOf(writer);
    return (
      inputs.some((kind) => kind && kind !== "parameter" && this.isHostile(kind)) || this.produces(writer, distance)
    );
  }

  /** Whether a library's caller may give it what it stores. */
  isExposed(writer: JavaDefinition): boolean {
    return this.isHostile("library") && this.entryOf(writer).inputs.includes("parameter");
  }

  /** Whether it matters that it is given a literal. */
  takesSecret(definition: JavaDefinition): boolean {
    return this.reaches("takesSecret", definition, FARTHEST_SECRET);
  }

  /** Whether it, or a callee within so many calls, has a sink of this sort. */
  private reaches(sort: Sort, definition: JavaDefinition, distance: number): boolean {
    return this.within(this.sinks[sort], definition, distance, () => {
      const outline = withinLimits(() => this.outlineOf(definition));
      if (!outline || outline[sort] || distance === 0) return outline?.[sort] ?? false;
      return outline.callees.some((body) => this.reaches(sort, body, distance - 1));
    });
  }

  private isFilled(field: Field | Global, distance: number): boolean {
    return this.within(
      this.filled,
      field,
      distance,
      () => isInputField(field, this.library) || writersOf(field).some((writer) => this.fills(writer, distance)),
    );
  }

  outlineOf(definition: JavaDefinition): Outline {
    return this.recorder.remember(this.outlines, definition, () => {
      const procedure = this.loweredOf(definition);
      const outline = outlineOf(procedure.value, this, this.glance(procedure.value, this));
      const willRun = outline.produces || outline.isSuspect || outline.takesSecret;
      (willRun ? this.inUse : this.outlined).set(definition, procedure);
      return outline;
    });
  }

  /** What is within a distance is within any greater one, so one answer serves for several. */
  private within<Key>(memo: Map<Key, Reach>, key: Key, distance: number, work: () => boolean): boolean {
    let reach = memo.get(key);
    if (!reach) {
      reach = { notAt: -1, no: undefined, at: Infinity, yes: undefined };
      memo.set(key, reach);
    }
    const known = knownAt(reach, distance);
    if (known) return this.recorder.use(known);
    const answer = this.recorder.record(work);
    if (answer.value && distance < reach.at) [reach.at, reach.yes] = [distance, answer];
    if (!answer.value && distance > reach.notAt) [reach.notAt, reach.no] = [distance, answer];
    return answer.value;
  }
}
