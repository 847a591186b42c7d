import type { FunctionGraph } from "../../code/graph/types.js";
import { type Definition, type SourceUnit, startOf } from "../../code/source/unit.js";
import { factsOf } from "../../facts/facts.js";
import { addAsked, digestOfFunction, editedIn, type Parts, partsOf } from "../../facts/parts.js";
import type { Dependencies, Project } from "../../facts/project.js";
import type { ProjectView } from "../../facts/project-view.js";
import type { FunctionAnalysis } from "./analyse.js";

/** A shorter file takes little time to analyse again, and keeping track of its functions would slow every first scan. */
export const SHORTEST_REVISED_FILE: number = 16 * 1024;

/** The result of a function that needed no explanation, and so quotes no lines. */
interface Scored extends Pick<FunctionAnalysis, "parse" | "score"> {
  readonly digest: string;
  /** The names of the functions whose bodies its analysis read. */
  readonly read: readonly string[];
}

/** What a later version of a file can take over from this one. */
export interface ReusableScores {
  /** What its functions took from the file itself. */
  readonly parts: Parts;
  readonly functions: readonly Scored[];
}

/** One version of a Java file, which takes over the scores of the functions that no change since another can have affected. */
export class Revision {
  private readonly scores: Map<Definition, Scored> = new Map();

  constructor(
    private readonly unit: SourceUnit,
    private readonly view: ProjectView,
  ) {}

  takeOver({ parts, functions }: ReusableScores, used: Dependencies, project: Project): void {
    const { unit, view, scores } = this;
    const own = editedIn(unit, parts);
    const others = own && project.editedSince(used);
    if (!own || !others) return;
    const edited = new Set([...own, ...others]);
    const unaffected = functions.filter(({ read }) => !read.some((name) => edited.has(name)));
    const byDigest = new Map(unaffected.map((scored) => [scored.digest, scored]));
    for (const definition of unit.definitions) {
      const scored = byDigest.get(digestOfFunction(definition));
      if (scored) scores.set(definition, scored);
    }
    if (scores.size === 0) return;
    view.inherit(used);
    addAsked(view.askedIn(unit), parts);
  }

  needsAnalysis(definition: Definition): boolean {
    return !this.scores.has(definition);
  }

  /** All the file's results in source order, given those that were made anew, and what the next version can take. */
  complete(fresh: ReadonlyMap<FunctionGraph, FunctionAnalysis>): {
    functions: FunctionAnalysis[];
    legacy: ReusableScores;
  } {
    const { unit, view, scores } = this;
    const graphs = new Map([...fresh.keys()].map((graph) => [graph.source, graph]));
    const functions: FunctionAnalysis[] = [];
    for (const definition of unit.definitions.toSorted((a, b) => startOf(a).offset - startOf(b).offset)) {
      const scored = scores.get(definition);
      const graph = definition.parsed && graphs.get(definition.parsed);
      const analysis = scored ? this.placed(definition, scored) : graph && fresh.get(graph);
      if (analysis) functions.push(analysis);
      if (scored || !graph || !analysis || analysis.detail) continue;
      const { parse, score } = analysis;
      scores.set(definition, { digest: digestOfFunction(definition), parse, score, read: factsOf(graph).read });
    }
    const parts = partsOf(unit, view.askedIn(unit));
    return { functions, legacy: { parts, functions: [...scores.values()] } };
  }

  private placed(definition: Definition, { parse, score }: Scored): FunctionAnalysis {
    const { site, configuration } = definition;
    const [startLine, { endLine }] = [startOf(definition).line, configuration.tokens[site.last]];
    return { name: site.name, language: this.unit.language, startLine, endLine, parse, score };
  }
}
