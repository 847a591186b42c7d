/** C and C++ under `lens`: the analysis of paths gives the findings, and the network only ranks what is listed. */
import type { FunctionHazards, Hazard } from "../../analysis/hazard.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import { parseTokens, parseUnit, type SkippedFunction, unclosedIn } from "../../code/source/parse.js";
import type { Language, SourceFunction } from "../../code/source/syntax.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { type Definition, SourceUnit, startOf } from "../../code/source/unit.js";
import { assess, type FileAnalysis, type FunctionAnalysis, graphsOf } from "./analyse.js";
import { CProject, type Lookups, type TracedFile } from "./c-project.js";
import { numbered } from "./detail.js";
import { type HazardFile, leadsOf, storedHazard } from "./hazard-findings.js";
import { detailUnder, flagsByItself, hazardThresholdFor, type Plan, thresholdFor } from "./plan.js";
import type { Codebase } from "./project.js";
import { suppressionsIn } from "./suppressions.js";

export interface SourceText {
  readonly text: string;
  readonly language: Language | "header";
  /** Absent for text in memory. */
  readonly real?: string;
}

export interface CAnalysis {
  readonly analysis: FileAnalysis;
  /** Absent for a file that is in no project. */
  readonly dependencies?: Lookups;
  /** Another try would give the same. */
  readonly isRepeatable: boolean;
}

type Extent = Pick<FunctionHazards, "name" | "startLine" | "endLine">;

const LONE_NAMES: Readonly<Record<string, string>> = { c: "source.c", cpp: "source.cpp", header: "source.h" };
const TOO_MANY_ARMS = "it has an #if arm that needs more configurations than are tried";

export async function analyseC(file: SourceText, plan: Plan): Promise<CAnalysis> {
  const { text, real } = file;
  const codebase = plan.codebase as Codebase;
  const { project, path } = projectWith(file, codebase);
  const traced = project.trace(path);
  const { language } = traced;
  const reported = reportedIn(traced, path, hazardThresholdFor(plan, language));
  const isAllScored = plan.ranksAll || flagsByItself(plan.model);
  const stepLines = [...reported.values()]
    .flat()
    .flatMap(({ witness }) => witness.filter((step) => step.path === path).map(({ line }) => line));
  const listed = traced.functions.filter((found) => isAllScored || reported.has(found));
  const quoted = traced.functions.filter((found) => stepLines.some((line) => spans(found, line)));
  const lexedOf = (other: string): Lexed => project.lexedOf(other, language);
  const sources = await sourcesOf([...listed, ...quoted], file, (as) =>
    as === language ? lexedOf(path) : lex(text, as),
  );
  codebase.place(sources.functions, real);
  const { graphs, skipped: unbuilt, isRepeatable } = graphsOf(sources);
  const graphOf = matcher(graphs);
  const verdicts = assess([...new Set(listed.flatMap((found) => graphOf(found) ?? []))], plan.model);

  const within: HazardFile = { root: codebase.root ?? "", path, graphs, lexedOf };
  const repeats = new Map<string, number>();
  const functions = traced.functions.map((found): FunctionAnalysis => {
    const { name, startLine, endLine, isPartial, isCut } = found;
    const hazards = reported.get(found) ?? [];
    const graph = graphOf(found);
    const verdict = graph && verdicts.get(graph);
    const assessment = typeof verdict === "object" ? verdict : undefined;
    const traced = found.hazards.reduce((best, hazard) => Math.max(best, hazard.score), 0);
    const score = Math.max(traced, assessment?.score ?? 0);
    const scores = { score, parts: { traced, network: assessment?.score ?? 0 } };
    const result = {
      name,
      language,
      startLine,
      endLine,
      parse: isPartial ? "partial" : "full",
      isCut,
      ...scores,
    } as const;
    const isFlagged =
      hazards.length > 0 ||
      (graph && assessment && flagsByItself(plan.model) && assessment.score >= thresholdFor(plan, graph));
    if (!isFlagged && !(score >= (plan.floor ?? Infinity))) return result;
    const why =
      verdict ?? unbuilt.find(({ line }) => line === startLine)?.reason ?? "the model's parser does not find it";
    const detail =
      graph && assessment
        ? detailUnder(plan, graph, assessment, real, leadsOf(graph, hazards, path))
        : { statements: [], findings: [], note: `no explanation: ${why}` };
    const findings =
      hazards.length > 0 ? hazards.map((each) => storedHazard(each, found, graph, within)) : detail.findings;
    return { ...result, detail: { ...detail, findings: findings.map((finding) => numbered(finding, repeats)) } };
  });

  const skipped: SkippedFunction[] = [...unclosedIn(lexedOf(path)), ...traced.skipped];
  for (const { name, startLine, reason } of traced.uncovered)
    if (reason === "limit") skipped.push({ name, line: startLine, reason: TOO_MANY_ARMS });
  const inactive = traced.uncovered.filter(({ reason }) => reason === "excluded").length;
  return {
    analysis: { functions, skipped, inactive, suppressions: suppressionsIn(text, language) },
    dependencies: project === codebase.c ? traced.used : undefined,
    isRepeatable:
      isRepeatable &&
      !project.isStale &&
      project.holds(path, text) &&
      [...verdicts.values()].every((verdict) => typeof verdict === "object"),
  };
}

/** A file that the project lacks is a project of its own. */
function projectWith({ text, language, real }: SourceText, codebase: Codebase): { project: CProject; path: string } {
  const place = real === undefined ? undefined : codebase.pathOf(real);
  if (place !== undefined && codebase.c?.has(place)) return { project: codebase.c, path: place };
  const path = LONE_NAMES[language];
  return { project: CProject.of("", [], codebase.description).with(new Map([[path, text]])), path };
}

function spans({ startLine, endLine }: Extent, line: number): boolean {
  return startLine <= line && line <= endLine;
}

/**
 * The hazards that are findings. Those of one rule that start at one place and end at one place are one flaw, however
 * many callers lie between: the one where the harm is done, or else the surest.
 */
function reportedIn({ functions }: TracedFile, path: string, threshold: number): Map<FunctionHazards, Hazard[]> {
  const all = functions.flatMap((found) =>
    found.hazards
      .filter(({ score }) => score >= threshold)
      .map((hazard) => {
        const [first, last] = [hazard.witness[0], hazard.witness[hazard.witness.length - 1]];
        const key = JSON.stringify([hazard.rule, first.path, first.line, last.path, last.line]);
        return { found, hazard, key, isOwn: last.path === path && spans(found, last.line) };
      }),
  );
  const ranked = all.toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn) || b.hazard.score - a.hazard.score);
  const best = new Map(ranked.toReversed().map((each) => [each.key, each]));
  const reported = new Map<FunctionHazards, Hazard[]>();
  for (const { found, hazard, key, isOwn } of all) {
    const chosen = best.get(key);
    // Two functions may stand on one line.
    if (chosen?.hazard === hazard || (isOwn && chosen?.found !== found))
      reported.set(found, [...(reported.get(found) ?? []), hazard]);
  }
  return reported;
}

/** Parses only the wanted functions, unless it takes all of them to tell a header's language. */
async function sourcesOf(
  wanted: readonly Extent[],
  { language }: SourceText,
  lexAs: (language: Language) => Lexed,
): Promise<{ functions: readonly SourceFunction[]; skipped: readonly SkippedFunction[] }> {
  if (wanted.length === 0) return { functions: [], skipped: [] };
  const places = new Set(
    wanted.flatMap(({ name, startLine, endLine }) => [`${startLine} ${name}`, `${name} ${endLine}`]),
  );
  const isWanted = ({ name, startLine, endLine }: Extent): boolean =>
    places.has(`${startLine} ${name}`) || places.has(`${name} ${endLine}`);
  if (language === "header") {
    const { functions, skipped } = await parseTokens(lexAs, language);
    return { functions: functions.filter(isWanted), skipped };
  }
  return parseUnit(new SourceUnit(lexAs(language), language), (definition) => isWanted(extentOf(definition)));
}

function extentOf(definition: Definition): Extent {
  const { site, configuration } = definition;
  return { name: site.name, startLine: startOf(definition).line, endLine: configuration.tokens[site.last].endLine };
}

/** The two parsers agree on a function's name and on one of its ends, since an `#if` may hold the other. */
function matcher(graphs: readonly FunctionGraph[]): (found: Extent) => FunctionGraph | undefined {
  const byStart = new Map(graphs.map((graph) => [`${graph.source.startLine} ${graph.source.name}`, graph]));
  const byEnd = new Map(graphs.map((graph) => [`${graph.source.endLine} ${graph.source.name}`, graph]));
  return ({ name, startLine, endLine }) => byEnd.get(`${endLine} ${name}`) ?? byStart.get(`${startLine} ${name}`);
}
