/** Which functions can have to do with input at all, as their outlines show. No others are run. */
import { LimitError } from "../../code/source/limits.js";
import type { Callee, Field, Global, Procedure } from "../ir/instructions.js";
import { DeclaredCallee, type JavaDefinition } from "../ir/java/definitions.js";
import type { JavaLibrary } from "../library/java/library.js";
import { type Entry, entryOf } from "../project/java/entries.js";
import type { FlowChecker } from "./checker.js";
import { isInputField, writersOf } from "./fields.js";
import type { Kind } from "./labels.js";
import { type Outline, outlineOf } from "./outlines.js";
import type { Recorded, Recorder } from "./recorder.js";

/** Who besides remote users is taken to be hostile. */
export type Threat = "remote" | "local" | "library";

/** How far a function may be from a source that it learns of. A short callee is one step, and any other two. */
export const FARTHEST_SOURCE: number = 6;
const LONGEST_GETTER = 60;
const FARTHEST_SECRET = 2;
const FARTHEST_HARM = 4;
/** Of the functions whose instructions are kept. */
const MOST_KEPT_TOKENS = 500_000;

type Memo<Value> = WeakMap<JavaDefinition, Recorded<Value>>;

/** To its callers, a function that is past a limit is unknown code. Its own scan says why. */
export function withinLimits<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

function bodiesOf(callees: readonly Callee[]): JavaDefinition[] {
  return callees.flatMap((callee) => (callee instanceof DeclaredCallee ? (callee.definition() ?? []) : []));
}

export class Survey {
  private readonly procedures: Map<JavaDefinition, Recorded<Procedure>> = new Map();
  private keptTokens = 0;
  private readonly outlines: Memo<Outline> = new WeakMap();
  private readonly entries: Memo<Entry> = new WeakMap();
  /** By distance. */
  private readonly producers: Memo<boolean>[] = [];
  private readonly sinks: Record<"takesSecret" | "harms", Memo<boolean>[]> = { takesSecret: [], harms: [] };
  private readonly filled: WeakMap<Field | Global, Recorded<boolean>>[] = [];

  constructor(
    private readonly library: JavaLibrary,
    readonly checkers: readonly FlowChecker[],
    private readonly threats: readonly Threat[],
    private readonly recorder: Recorder,
  ) {}

  isHostile(kind: Kind): boolean {
    if (kind === "local" || kind === "decoded") return this.threats.includes("local");
    return kind !== "library" || this.threats.includes(kind);
  }

  procedureOf(definition: JavaDefinition): Procedure {
    return this.recorder.remember(this.procedures, definition, () => {
      this.keptTokens += definition.size;
      for (const oldest of this.procedures.keys()) {
        if (this.keptTokens <= MOST_KEPT_TOKENS) break;
        this.keptTokens -= oldest.size;
        this.procedures.delete(oldest);
      }
      return definition.lower();
    });
  }

  entryOf(definition: JavaDefinition): Entry {
    return this.recorder.remember(this.entries, definition, () => entryOf(definition, this.library));
  }

  /** With only the inputs that count in this scan. */
  inputsOf(definition: JavaDefinition): Entry {
    const { inputs, ...rest } = this.entryOf(definition);
    const plain = this.isHostile("library")
      ? "library"
      : this.outlineOf(definition).isExposed
        ? "parameter"
        : undefined;
    return {
      inputs: inputs.map((kind) => (kind === "parameter" ? plain : kind && this.isHostile(kind) ? kind : undefined)),
      ...rest,
    };
  }

  isWorthRunning(definition: JavaDefinition): boolean {
    const { isSuspect, givenLiterals, takesSecret } = this.outlineOf(definition);
    // A library's every method has input, also in its fields.
    const mayHarm = (): boolean => this.reaches("harms", definition, FARTHEST_HARM);
    return (
      isSuspect ||
      takesSecret ||
      this.inputsOf(definition).inputs.some((kind) => kind && (kind !== "library" || mayHarm())) ||
      this.produces(definition, FARTHEST_SOURCE) ||
      bodiesOf(givenLiterals).some((body) => this.takesSecret(body)) ||
      (this.isHostile("library") && mayHarm() && !definition.isStatic)
    );
  }

  /** Whether it may come by a label that no parameter has brought. */
  produces(definition: JavaDefinition, distance: number): boolean {
    this.producers[distance] ??= new WeakMap();
    return this.recorder.remember(this.producers[distance], definition, () => {
      const outline = withinLimits(() => this.outlineOf(definition));
      if (!outline || outline.produces || distance === 0) return outline?.produces ?? false;
      return (
        bodiesOf(outline.callees).some((body) => this.gives(body, distance)) ||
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
  private reaches(sort: "takesSecret" | "harms", definition: JavaDefinition, distance: number): boolean {
    this.sinks[sort][distance] ??= new WeakMap();
    return this.recorder.remember(this.sinks[sort][distance], definition, () => {
      const outline = withinLimits(() => this.outlineOf(definition));
      if (!outline || outline[sort] || distance === 0) return outline?.[sort] ?? false;
      return bodiesOf(outline.callees).some((body) => this.reaches(sort, body, distance - 1));
    });
  }

  private isFilled(field: Field | Global, distance: number): boolean {
    this.filled[distance] ??= new WeakMap();
    return this.recorder.remember(
      this.filled[distance],
      field,
      () => isInputField(field, this.library) || writersOf(field).some((writer) => this.fills(writer, distance)),
    );
  }

  private outlineOf(definition: JavaDefinition): Outline {
    return this.recorder.remember(this.outlines, definition, () => outlineOf(this.procedureOf(definition), this));
  }
}
