/** A file under `lens`: its language's analysis gives the findings, and the network only ranks what is listed. */
import { LONE_PATHS } from "../../analysis/alone.js";
import type { FunctionHazards, Hazard } from "../../analysis/hazard.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { SourceKind } from "../../code/source/files.js";
import {
  type ParsedSource,
  parseTokens,
  parseUnit,
  type SkippedFunction,
  unclosedIn,
} from "../../code/source/parse.js";
import type { Language } from "../../code/source/syntax.js";
import { type Lexed, lex } from "../../code/source/tokens/lexer.js";
import { type Definition, SourceUnit, startOf } from "../../code/source/unit.js";
import { flagsByItself } from "../../learning/detectors/flagging.js";
import { type Extent, situate, stepsIn } from "../../learning/features/traced.js";
import { assess, type FileAnalysis, type FunctionAnalysis, graphsOf } from "./analyse.js";
import { numbered, rounded } from "./detail.js";
import { type HazardFile, leadsOf, storedHazard } from "./hazard-findings.js";
import { detailUnder, hazardThresholdFor, type Plan, scoresLacking, thresholdFor } from "./plan.js";
import type { Codebase } from "./project.js";
import { suppressionsIn } from "./suppressions.js";
import type { Lookups, TracedFile, TracedProject } from "./traced-project.js";

export interface SourceText {
  readonly text: string;
  readonly language: SourceKind;
  /** Absent for text in memory. */
  readonly real?: string;
  /** Its functions, if the caller has parsed them. They are given their hazards, for the model to read. */
  readonly parsed?: ParsedSource;
}

export interface TracedAnalysis {
  readonly analysis: FileAnalysis;
  /** Absent for a file that is in no project. */
  readonly dependencies?: Lookups;
  /** Another try would give the same. */
  readonly isRepeatable: boolean;
}

const TOO_MANY_ARMS = "it has an #if arm that needs more configurations than are tried";

export async function analyseTraced(file: SourceText, plan: Plan): Promise<TracedAnalysis> {
  const { text } = file;
  const isPage = file.language === "jsp";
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
  const sources =
    file.parsed ??
    (await sourcesOf([...listed, ...quoted], file, (as) =>
      as === language ? project.lexedOf(path, language) : lex(text, as),
    ));
  const { graphs, skipped: unbuilt, isRepeatable } = graphsOf(sources);
  const graphOf = matcher(graphs);
  for (const source of sources.functions) situate(source, { path, hazards: [] });
  for (const found of traced.functions) {
    const source = graphOf(found)?.source;
    if (source) situate(source, { path, hazards: found.hazards });
  }
  const verdicts = assess([...new Set(listed.flatMap((found) => graphOf(found) ?? []))], plan.model);

  const within: HazardFile = { root: codebase.root ?? "", path, graphs, language, project };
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
    const why = verdict ?? unbuilt.find(({ line }) => line === startLine)?.reason ?? "the model has no graph of it";
    const detail =
      graph && assessment
        ? detailUnder(plan, graph, assessment, leadsOf(graph, hazards, path))
        : { statements: [], findings: [], note: `no explanation: ${why}` };
    const steps = hazards.map((hazard) => (graph ? stepsIn(graph, hazard, path) : []));
    const without = graph && assessment && hazards.length > 0 ? scoresLacking(plan, graph, steps).map(rounded) : [];
    const stored = hazards.map((each, at) => ({
      ...storedHazard(each, found, graph, within),
      scoreWithout: without[at],
    }));
    const findings = [...stored, ...detail.findings];
    return { ...result, detail: { ...detail, findings: findings.map((finding) => numbered(finding, repeats)) } };
  });

  const skipped: SkippedFunction[] = [
    ...(isPage ? [] : unclosedIn(project.lexedOf(path, language))),
    ...traced.skipped,
  ];
  for (const { name, startLine, reason } of traced.uncovered)
    if (reason === "limit") skipped.push({ name, line: startLine, reason: TOO_MANY_ARMS });
  const inactive = traced.uncovered.filter(({ reason }) => reason === "excluded").length;
  return {
    analysis: { functions, skipped, inactive, suppressions: suppressionsIn(text, isPage ? "jsp" : language) },
    dependencies: project === codebase.projectFor(file.language) ? traced.used : undefined,
    isRepeatable:
      isRepeatable &&
      !project.isStale &&
      project.holds(path, text) &&
      [...verdicts.values()].every((verdict) => typeof verdict === "object"),
  };
}

/** A file that the project lacks is a project of its own. */
function projectWith(
  { text, language, real }: SourceText,
  codebase: Codebase,
): { project: TracedProject; path: string } {
  const place = real === undefined ? undefined : codebase.pathOf(real);
  const project = codebase.projectFor(language);
  if (place !== undefined && project?.has(place)) return { project, path: place };
  const path = LONE_PATHS[language];
  return { project: codebase.alone(path, text), path };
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
): Promise<Omit<ParsedSource, "language">> {
  if (wanted.length === 0 || language === "jsp") return { functions: [], skipped: [] };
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

/** Finds the graph that `isSameFunction` would. */
function matcher(graphs: readonly FunctionGraph[]): (found: Extent) => FunctionGraph | undefined {
  const byStart = new Map(graphs.map((graph) => [`${graph.source.startLine} ${graph.source.name}`, graph]));
  const byEnd = new Map(graphs.map((graph) => [`${graph.source.endLine} ${graph.source.name}`, graph]));
  return ({ name, startLine, endLine }) => byEnd.get(`${endLine} ${name}`) ?? byStart.get(`${startLine} ${name}`);
}
