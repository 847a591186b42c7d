import { Attachment } from "../base/attachment.js";
import type { FunctionGraph } from "../code/graph/types.js";
import { Effort } from "../code/source/effort.js";
import { LimitError } from "../code/source/limits.js";
import type { Declarator } from "../code/source/syntax.js";
import { type SourceUnit, unitOf } from "../code/source/unit.js";
import * as F from "./flags.js";
import { Analysis, Frame } from "./frame.js";
import type { Hazard } from "./hazards.js";
import { BUNDLED_LIBRARIES, type Libraries } from "./library.js";
import { named } from "./memory.js";
import { Run } from "./run.js";
import { Schedule } from "./schedule.js";
import { type Neighbourhood, Surroundings } from "./surroundings.js";
import { unknown, type Value } from "./value.js";

/** What data-flow analysis has found in a function. Nothing in it depends on layout or on the names of locals. */
export interface Facts {
  /** By node: what the statement does with which sort of value. Absent for a statement that cannot run. */
  readonly notes: readonly (readonly number[] | undefined)[];
  /** In the order of their statements. */
  readonly hazards: readonly Hazard[];
  /** The names of the functions whose bodies were read. */
  readonly read: readonly string[];
}

/** How many statements of its callees a function's analysis may run. */
const FUEL = 600;

const surroundingsByUnit = new Attachment<SourceUnit, Surroundings>();
const known = new Attachment<FunctionGraph, Facts | LimitError>();

/** Lets the functions of a file see their project and its libraries. Without this they see only their own file. */
export function situate(unit: SourceUnit, libraries: Libraries, project?: Neighbourhood): void {
  surroundingsByUnit.set(unit, new Surroundings(unit, unit.language, libraries.of(unit.language), project));
}

/** Throws a `LimitError` for a function that takes too many steps. */
export function factsOf(graph: FunctionGraph): Facts {
  let facts = known.get(graph);
  if (!facts) {
    try {
      facts = analyse(graph);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      facts = error;
    }
    known.set(graph, facts);
  }
  if (facts instanceof LimitError) throw facts;
  return facts;
}

function analyse({ source, nodes, edges }: FunctionGraph): Facts {
  const unit = unitOf(source);
  if (unit && !surroundingsByUnit.get(unit)) situate(unit, BUNDLED_LIBRARIES);
  const surroundings =
    (unit && surroundingsByUnit.get(unit)) ??
    new Surroundings(unit, source.language, BUNDLED_LIBRARIES.of(source.language));
  const analysis = new Analysis(surroundings, surroundings.library, FUEL, new Effort(source.tokens.length));
  const frame = new Frame(analysis, source, unit, analysis.world);
  for (const parameter of source.parameters) {
    const cell = frame.cellOf(parameter.variable);
    analysis.state.set(cell, named(argumentFor(frame, parameter), cell));
  }
  new Run(frame, new Schedule(nodes, edges)).from(analysis.state);
  const hazards = [...analysis.hazards.values()].sort((a, b) => a.node - b.node);
  return { notes: analysis.notes, hazards, read: [...analysis.read] };
}

/** A parameter is untrusted when it is the command line, or when a framework fills it from a request. */
function argumentFor(frame: Frame, { first, last, variable }: Declarator): Value {
  const { source, analysis } = frame;
  let origin = source.name === "main" && variable.type.pointers + variable.type.dimensions > 0 ? "local" : undefined;
  for (let at = first; at < last; at++) {
    if (source.tokens[at].text === "@") origin ??= analysis.library.annotation(source.tokens[at + 1].text);
  }
  const value = unknown(origin === "remote" ? F.REMOTE : origin === "local" ? F.LOCAL : F.PARAMETER);
  if (origin)
    value.danger =
      analysis.surroundings.numberType(variable.type.base) && frame.isJava ? F.NUMBER_DANGER : F.ALL_DANGERS;
  // Whoever runs a program is meant to name its files.
  if (source.name === "main") value.danger &= ~F.dangerBit("path");
  if (origin) value.trail = frame.event("entered", variable.name);
  return value;
}
