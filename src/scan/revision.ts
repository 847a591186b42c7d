import { factsOf } from "../facts/facts.js";
import { editedIn, type Parts, partsOf } from "../facts/parts.js";
import type { Dependencies, Project } from "../facts/project.js";
import type { FunctionGraph } from "../graph/types.js";
import { type Definition, type SourceUnit, startOf } from "../source/unit.js";
import type { FunctionAnalysis } from "./analyse.js";

/** A shorter file takes little time to analyse again, and keeping track of its functions would slow every first scan. */
export const SHORTEST_REVISED_FILE: number = 16 * 1024;

/** The result of a function that needed no explanation, and so quotes no lines. */
interface Scored extends Pick<FunctionAnalysis, "parse" | "score"> {
  /** The names of the functions whose bodies its analysis read. */
  readonly read: readonly string[];
}

/** What a later version of a file can take over from this one. */
export interface Legacy {
  readonly parts: Parts;
  /** In the order of the file's definitions. */
  readonly functions: readonly (Scored | null)[];
}

/** One version of a file, which takes over the scores of the functions that no change since another can have affected. */
export class Revision {
  private readonly scores: Map<Definition, Scored> = new Map();

  constructor(readonly unit: SourceUnit) {}

  /** Returns whether any score still holds. */
  takeOver({ parts, functions }: Legacy, used: Dependencies, project: Project): boolean {
    const own = editedIn(this.unit, parts);
    const others = own && project.editedSince(used);
    if (!own || !others) return false;
    const edited = new Set(own);
    const names = new Set([...own, ...others].map(({ site }) => site.name));
    for (const [place, definition] of this.unit.definitions.entries()) {
      const scored = functions[place];
      if (scored && !edited.has(definition) && !scored.read.some((name) => names.has(name))) {
        this.scores.set(definition, scored);
      }
    }
    return this.scores.size > 0;
  }

  needsAnalysis(definition: Definition): boolean {
    return !this.scores.has(definition);
  }

  /** All the file's results in source order, given those that were made anew, and what the next version can take. */
  complete(fresh: ReadonlyMap<FunctionGraph, FunctionAnalysis>): { functions: FunctionAnalysis[]; legacy: Legacy } {
    const { unit, scores } = this;
    const graphs = new Map([...fresh.keys()].map((graph) => [graph.source, graph]));
    const functions: FunctionAnalysis[] = [];
    for (const definition of unit.definitions.toSorted((a, b) => startOf(a).offset - startOf(b).offset)) {
      const scored = scores.get(definition);
      const graph = definition.parsed && graphs.get(definition.parsed);
      const analysis = scored ? this.placed(definition, scored) : graph && fresh.get(graph);
      if (analysis) functions.push(analysis);
      if (scored || !graph || !analysis || analysis.detail) continue;
      scores.set(definition, { parse: analysis.parse, score: analysis.score, read: factsOf(graph).read });
    }
    const kept = unit.definitions.map((definition) => scores.get(definition) ?? null);
    return { functions, legacy: { parts: partsOf(unit), functions: kept } };
  }

  private placed(definition: Definition, { parse, score }: Scored): FunctionAnalysis {
    const { site, configuration } = definition;
    const [startLine, { endLine }] = [startOf(definition).line, configuration.tokens[site.last]];
    return { name: site.name, language: this.unit.language, startLine, endLine, parse, score };
  }
}
