/** Decides which functions are run and which calls are followed, and keeps what has been worked out. */
import { LimitError } from "../../code/source/limits.js";
import type { Hazard } from "../hazard.js";
import type { Callee, Field, Global, Procedure } from "../ir/instructions.js";
import { calleeOf, DeclaredCallee, type JavaDefinition } from "../ir/java/definitions.js";
import type { Harm } from "../library/java/rows.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import { type Entry, entryOf } from "../project/java/entries.js";
import { append } from "../project/memo.js";
import type { FlowChecker, FlowRule } from "./checker.js";
import { explore } from "./explore.js";
import { initialOf, isInputField, writersOf } from "./fields.js";
import type { Kind } from "./labels.js";
import { mapperSummary, providedSummary, providerOf } from "./mappers.js";
import { type Outline, outlineOf } from "./outlines.js";
import { type Recorded, Recorder } from "./recorder.js";
import { type Labelled, Run, STATICS, type World } from "./run.js";
import { type Summary, summarise } from "./summary.js";
import type { Value } from "./values.js";

/** Who besides remote users is taken to be hostile. */
export type Threat = "remote" | "local" | "library";

/** How many calls deep labelled data is followed. This also ends every recursion. */
const DEEPEST = 9;
/** How many calls may lie between a function and a source that it learns of. */
const FARTHEST_SOURCE = 3;
/** A callee that has nothing to do with input is followed only if it is this short, for the constants that it gives. */
const LONGEST_PLAIN = 120;
const MOST_KEPT_PROCEDURES = 3000;

export interface Analysed {
  readonly summary: Summary | undefined;
  readonly hazards: readonly Hazard[];
  readonly isCut: boolean;
  readonly labelled: Labelled | undefined;
  /** The depths to which its calls could be followed with this result. */
  readonly least: number;
  readonly most: number;
}

export class Flows {
  readonly recorder: Recorder;
  private readonly rules: Map<Harm, FlowRule[]> = new Map();
  private readonly procedures: Map<JavaDefinition, Recorded<Procedure>> = new Map();
  private readonly outlines: WeakMap<JavaDefinition, Recorded<Outline>> = new WeakMap();
  private readonly mappers: WeakMap<Callee, Recorded<Summary | undefined>> = new WeakMap();
  private readonly producers: WeakMap<JavaDefinition, Recorded<boolean>>[] = [];
  private readonly analysed: WeakMap<JavaDefinition, Recorded<Analysed>[]> = new WeakMap();

  constructor(
    private readonly classpath: JavaClasspath,
    readonly checkers: readonly FlowChecker[],
    private readonly threats: readonly Threat[],
  ) {
    this.recorder = new Recorder(classpath);
    for (const rule of checkers.flatMap(({ rules }) => rules))
      if ("harms" in rule) for (const harm of rule.harms) append(this.rules, harm, rule);
  }

  isHostile(kind: Kind): boolean {
    return kind === "local" || kind === "decoded"
      ? this.threats.includes("local")
      : kind !== "library" || this.threats.includes(kind);
  }

  procedureOf(definition: JavaDefinition): Procedure {
    if (this.procedures.size > MOST_KEPT_PROCEDURES) this.procedures.clear();
    return this.recorder.remember(this.procedures, definition, () => definition.lower());
  }

  /** Throws a `LimitError` for a function that is past a limit. */
  hazardsOf(definition: JavaDefinition): Pick<Analysed, "hazards" | "isCut"> {
    const { isSuspect } = this.outlineOf(definition);
    const isWorthRunning =
      isSuspect || this.inputsOf(definition).inputs.some(Boolean) || this.produces(definition, FARTHEST_SOURCE);
    return isWorthRunning ? this.analyse(definition, undefined, DEEPEST) : { hazards: [], isCut: false };
  }

  private outlineOf(definition: JavaDefinition): Outline {
    return this.recorder.remember(this.outlines, definition, () => outlineOf(this.procedureOf(definition), this));
  }

  private inputsOf(definition: JavaDefinition): Entry {
    const { inputs, result } = entryOf(definition, this.classpath.libraries);
    const plain = this.isHostile("library")
      ? "library"
      : this.outlineOf(definition).isExposed
        ? "parameter"
        : undefined;
    return {
      inputs: inputs.map((kind) => (kind === "parameter" ? plain : kind && this.isHostile(kind) ? kind : undefined)),
      result,
    };
  }

  /** Whether it may come by a label that no parameter has brought, within so many calls. */
  private produces(definition: JavaDefinition, distance: number): boolean {
    this.producers[distance] ??= new WeakMap();
    return this.recorder.remember(this.producers[distance], definition, () => {
      const outline = withinLimits(() => this.outlineOf(definition));
      if (!outline || outline.produces || distance === 0) return outline?.produces ?? false;
      const isFilled = (field: Field | Global): boolean =>
        isInputField(field, this.classpath.libraries) ||
        writersOf(field).some((writer) => this.fills(writer, Math.min(distance - 1, 1)));
      const gives = (callee: Callee): boolean => {
        const body = callee instanceof DeclaredCallee ? callee.definition() : undefined;
        return body !== undefined && this.produces(body, distance - 1);
      };
      return outline.callees.some(gives) || outline.fields.some(isFilled);
    });
  }

  private fills(writer: JavaDefinition, distance: number): boolean {
    const { inputs } = entryOf(writer, this.classpath.libraries);
    return (
      inputs.some((kind) => kind && this.isHostile(kind === "parameter" ? "library" : kind)) ||
      this.produces(writer, distance)
    );
  }

  /** With nothing `labelled` by a caller, it is run as an entry, for its own hazards. */
  private analyse(definition: JavaDefinition, labelled: Labelled | undefined, depth: number): Analysed {
    const all = this.analysed.get(definition) ?? [];
    let known = all.find(({ value }) => value.labelled === labelled && value.least <= depth && depth <= value.most);
    if (!known) {
      known = this.recorder.record(() => this.run(definition, labelled, depth));
      this.analysed.set(definition, [...(this.analysed.get(definition) ?? []), known]);
    }
    return this.recorder.use(known);
  }

  private run(definition: JavaDefinition, labelled: Labelled | undefined, depth: number): Analysed {
    const isEntry = labelled === undefined;
    let [least, most] = [0, Infinity];
    const follow = (body: JavaDefinition, given: Labelled | undefined, deepest: number): Summary | undefined => {
      if (depth === 0) most = 0;
      const inner =
        depth === 0 ? undefined : withinLimits(() => this.analyse(body, given, Math.min(depth - 1, deepest)));
      if (depth > 0) least = Math.max(least, (inner?.least ?? depth - 1) + 1);
      if (depth > 0 && (inner?.most ?? depth - 1) < deepest) most = Math.min(most, (inner?.most ?? depth - 1) + 1);
      return inner?.summary;
    };
    const fields = new Map<Field | Global, Value | undefined>();
    const { classpath } = this;
    const world: World = {
      checkers: this.checkers,
      rules: this.rules,
      classpath,
      isHostile: (kind) => this.isHostile(kind),
      summaryOf: (callee, given, literals) => {
        if (!(callee instanceof DeclaredCallee)) return undefined;
        const body = callee.definition();
        const provider = !body && given ? providerOf(callee.method, classpath) : undefined;
        const providing = provider && calleeOf(provider).definition();
        if (providing)
          return providedSummary(callee.method, provider, follow(providing, STATICS - 1, DEEPEST), classpath);
        if (!body)
          return given
            ? this.recorder.remember(this.mappers, callee, () => mapperSummary(callee.method, classpath))
            : undefined;
        const produces = this.produces(body, FARTHEST_SOURCE - 1);
        if (given) return follow(body, produces ? given | literals : given, DEEPEST);
        if (produces) return follow(body, literals, FARTHEST_SOURCE + 1);
        return body.size <= LONGEST_PLAIN ? follow(body, 0, 1) : undefined;
      },
      initialOf: (field) => {
        if (!fields.has(field)) {
          const summaryOf = (writer: JavaDefinition): Summary | undefined => follow(writer, undefined, 2);
          fields.set(
            field,
            initialOf(field, classpath.libraries, (writer) => this.fills(writer, 1), summaryOf),
          );
        }
        return fields.get(field);
      },
    };
    const { name, owners, path, method } = definition;
    const site = { line: method?.syntax.line ?? definition.startLine, column: 1 };
    const entry = isEntry ? this.inputsOf(definition) : undefined;
    const run = new Run(
      { procedure: this.procedureOf(definition), name, owners, path, site, entry, labelled: labelled ?? 0 },
      world,
    );
    const { state, result } = explore(run);
    const isPublic =
      !isEntry && method?.has("public") && entryOf(definition, classpath.libraries).inputs.includes("parameter");
    const summary = summarise(state, result, run.needs, run.isCut, Boolean(isPublic));
    return { summary, hazards: run.hazards(), isCut: run.isCut, labelled, least, most };
  }
}

/** To its callers, a function that is past a limit is unknown code. Its own scan says why. */
function withinLimits<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}
