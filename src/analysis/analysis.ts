import { messageOf } from "../base/errors.js";
import { LimitError } from "../code/source/limits.js";
import { CHECKERS, revised } from "./checkers/index.js";
import { explore } from "./engine/explore.js";
import { MODELS } from "./engine/models/index.js";
import { doubterOf } from "./engine/once.js";
import { distinct } from "./engine/repeats.js";
import { Run, type World } from "./engine/run.js";
import { summarise } from "./engine/summarise.js";
import type { Summary } from "./engine/summary.js";
import type { FileHazards, FunctionHazards, Hazard } from "./hazard.js";
import { definitionOf } from "./ir/c/definitions.js";
import type { Callee, Definition, Procedure } from "./ir/instructions.js";
import type { Library } from "./library/library.js";
import type { Row } from "./library/rows.js";
import type { Project } from "./project/project.js";

/**
 * By how many calls lie between: the most tokens of a callee that is followed. Wrappers are short and deep, so this
 * finds them, and yet the scan of one file does not read the whole project. It also ends every recursion.
 */
const LONGEST_FOLLOWED: readonly number[] = [Infinity, 1200, 450, 300, 200, 150, 120, 120, 100, 100];

/** A function's summary, and the depths at which the same callees would be followed. */
interface Analysed {
  readonly summary: Summary | undefined;
  readonly shallowest: number;
  readonly deepest: number;
  /** The project-wide lookups that it made, and the callees' that it used. */
  readonly lookups: ReadonlySet<string>;
  readonly callees: readonly Analysed[];
  /** What it was told of its callees, in the order in which it asked. */
  readonly told: readonly { readonly callee: Definition; readonly summary: Summary | undefined }[];
  readonly facts?: readonly unknown[];
  readonly report: Omit<FunctionHazards, "name" | "owners" | "startLine" | "endLine"> | LimitError;
}

export type FunctionFilter = (found: Pick<Definition, "name" | "startLine" | "endLine">) => boolean;

/** A row that says what no body shows: a real allocator's, or a real `memcpy`'s. */
function isPrimitive(row: Row): boolean {
  const { allocates, frees, drops, locks, unlocks, copies, copiesString, fills, formats, writes, source, value } = row;
  return [
    allocates,
    frees,
    drops,
    locks,
    unlocks,
    copies,
    copiesString,
    fills,
    formats?.to,
    writes,
    source,
    value,
  ].some((key) => key !== undefined);
}

/** Finds the hazards in a project's files. A function's do not depend on what else has been analysed. */
export class Analysis {
  private readonly analysed: WeakMap<Definition, Analysed[]> = new WeakMap();

  constructor(
    private readonly project: Project,
    private readonly library: Library,
  ) {}

  /** `lookups` is given the keys of all that the result depends on, for `Project.answerStamp`. */
  hazardsIn(path: string, isWanted?: FunctionFilter, lookups?: Set<string>): FileHazards {
    const found = new Map<string, FunctionHazards>();
    const skipped: FileHazards["skipped"][number][] = [];
    const used = new Set<Analysed>();
    const declarations = this.project.unitsOf(path).flatMap(({ functions }) => functions);
    const factsOfAll = (checker: number): unknown[] =>
      declarations.flatMap((declaration) => {
        const analysed = this.analyse(definitionOf(declaration), 0);
        used.add(analysed);
        return analysed.facts?.[checker] ?? [];
      });
    const doubt = doubterOf(() => declarations.map(definitionOf));
    for (const declaration of declarations) {
      if (isWanted && !isWanted(declaration)) continue;
      const definition = definitionOf(declaration);
      const { name, owners, startLine, endLine } = definition;
      const analysed = this.analyse(definition, 0);
      used.add(analysed);
      const { report } = analysed;
      if (report instanceof LimitError) {
        skipped.push({ name, line: startLine, reason: report.message });
        continue;
      }
      // Another configuration shows the same function with other arms.
      const earlier = found.get(`${endLine} ${name}`);
      const compared = CHECKERS.flatMap(
        (checker, at) => checker.compare?.(analysed.facts?.[at], () => factsOfAll(at)) ?? [],
      );
      const own = report.hazards.map((hazard) => doubt(name, revised(hazard, analysed.facts ?? [], factsOfAll)));
      const hazards = distinct([...(earlier?.hazards ?? []), ...own, ...compared]);
      found.set(`${endLine} ${name}`, { name, owners, startLine, endLine, ...report, ...earlier, hazards });
    }
    for (const each of lookups ? used : []) {
      for (const key of each.lookups) lookups?.add(key);
      for (const callee of each.callees) used.add(callee);
    }
    return { functions: [...found.values()].sort((a, b) => a.startLine - b.startLine), skipped };
  }

  private analyse(definition: Definition, depth: number): Analysed {
    const known = this.analysed.get(definition) ?? [];
    const fitting = known.find((each) => each.shallowest <= depth && depth <= each.deepest);
    if (fitting) return fitting;
    const lookups = new Set<string>();
    const outer = this.project.recorder;
    this.project.recorder = (key) => lookups.add(key);
    try {
      const analysed = this.run(definition, depth, lookups, known);
      this.analysed.set(definition, [...(this.analysed.get(definition) ?? []), analysed]);
      return analysed;
    } finally {
      this.project.recorder = outer;
    }
  }

  private run(
    definition: Definition,
    depth: number,
    lookups: ReadonlySet<string>,
    known: readonly Analysed[],
  ): Analysed {
    let [shallowest, deepest] = [0, LONGEST_FOLLOWED.length];
    const callees: Analysed[] = [];
    const follow = (callee: Definition): Summary | undefined => {
      const last = LONGEST_FOLLOWED.findLastIndex((most) => callee.size <= most);
      if (callee.path === definition.path && callee.endLine < definition.startLine) {
        // A scan has already analysed what stands earlier in the file.
        if (depth === 0) {
          const analysed = this.analyse(callee, 0);
          const isUniversal = analysed.deepest > 0 && callee.size <= LONGEST_FOLLOWED[1];
          deepest = isUniversal ? Math.min(deepest, analysed.deepest - 1, last - 1) : 0;
          callees.push(analysed);
          return analysed.summary;
        }
        shallowest = Math.max(shallowest, 1);
      }
      if (depth >= last) {
        shallowest = Math.max(shallowest, last);
        return undefined;
      }
      const analysed = this.analyse(callee, depth + 1);
      shallowest = Math.max(shallowest, analysed.shallowest - 1);
      deepest = Math.min(deepest, analysed.deepest - 1, last - 1);
      callees.push(analysed);
      return analysed.summary;
    };
    // Told the same of its callees as at another depth, it would find the same.
    const same = known.find(({ told }) => told.every(({ callee, summary }) => follow(callee) === summary));
    if (same) return { ...same, shallowest, deepest, callees };
    const told: Analysed["told"][number][] = [];
    const tell = (callee: Definition): Summary | undefined => {
      const summary = follow(callee);
      told.push({ callee, summary });
      return summary;
    };
    const behaviours = new Map<Callee, ReturnType<World["behaviourOf"]>>();
    const world: World = {
      library: this.library,
      models: MODELS,
      conventionOf: (callee) => this.project.conventionOf(callee),
      behaviourOf: (callee) => {
        if (!behaviours.has(callee)) behaviours.set(callee, this.behaviourOf(callee, definition, tell));
        return behaviours.get(callee);
      },
    };
    let [summary, isCut]: [Summary | undefined, boolean] = [undefined, false];
    const hazards: Hazard[] = [];
    let facts: unknown[] | undefined;
    const runOne = (procedure: Procedure): Summary => {
      // A callee's hazards cost little more than its summary, and spare it a second run when its own file is scanned.
      const run = new Run(procedure, definition.name, definition.path, world, CHECKERS);
      const outcomes = explore(run);
      for (const hooks of run.hooks) hooks.onEnd?.(outcomes);
      for (const nested of procedure.nested) runOne(nested);
      hazards.push(...run.hazards());
      facts = run.hooks.map((hooks) => hooks.facts);
      isCut ||= run.isCut;
      return summarise(run, outcomes);
    };
    let report: Analysed["report"];
    try {
      const procedure = definition.lower();
      summary = runOne(procedure);
      report = { isPartial: procedure.isPartial, isCut, hazards };
    } catch (error) {
      // To its callers it is unknown code.
      summary = undefined;
      report = error instanceof LimitError ? error : new LimitError(`the analysis failed on it: ${messageOf(error)}`);
    }
    // One object for equal summaries lets the callers be reused in turn.
    summary = known.find((each) => isSameData(each.summary, summary))?.summary ?? summary;
    return { summary, shallowest, deepest, lookups, callees, told, facts, report };
  }

  /** A user's row comes first, then a definition in sight, and then a bundled row. */
  private behaviourOf(
    callee: Callee,
    caller: Definition,
    follow: (definition: Definition) => Summary | undefined,
  ): ReturnType<World["behaviourOf"]> {
    const own = this.library.ownRowOf(callee.name);
    if (own) return { row: own };
    const row = this.library.rowOf(callee.name);
    const definition = callee.definition();
    if (row && (!definition || (definition.path !== caller.path && isPrimitive(row)))) {
      return row.exits && callee.isDeclared && !callee.neverReturns && !definition
        ? { row: { ...row, exits: /exit|abort/.test(callee.name) } }
        : { row };
    }
    const summary = definition && follow(definition);
    return summary && { summary };
  }
}

/** Compares arrays and plain objects by their parts, and anything else, such as a callee, by identity. */
function isSameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((part, at) => isSameData(part, b[at]));
  if (!isPlain(a) || !isPlain(b)) return false;
  for (const key in a) if (!isSameData(a[key], b[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return value?.constructor === Object;
}
