import { messageOf } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import { codeOf } from "../../code/graph/code.js";
import { kindOfPath, languageOfPath } from "../../code/source/files.js";
import { parseSource } from "../../code/source/parse.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import type { ScannedFunction } from "../../scan/types.js";
import { neutralise } from "../common/terminal.js";
import { ColouredSource } from "./html-source.js";
import { type Dependences, LINES_OF_CONTEXT, type Listing, type Subject } from "./page/data.js";

export type ReadSource = (path: string) => Promise<string>;

/** Of a longer function, only the lines around its steps and heaviest statements are kept. */
const LONGEST_LISTING = 600;
const HEAVIEST = 20;
const MOST_NODES = 400;
const MOST_EDGES = 3000;
const LONGEST_LABEL = 80;
const KEPT_FILES = 8;

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

function around(line: number): number[] {
  return range(line - LINES_OF_CONTEXT, line + LINES_OF_CONTEXT);
}

/** The lines to show of each file, the function's own first. */
function wantedLines({ path, startLine, endLine, statements, findings }: ScannedFunction): Map<string, number[]> {
  const marked = [...statements.slice(0, HEAVIEST), ...findings].map(({ line }) => line);
  const own =
    endLine - startLine < LONGEST_LISTING ? range(startLine, endLine) : [startLine, ...marked].flatMap(around);
  const wanted = new Map([[path, own]]);
  for (const step of findings.flatMap(({ steps }) => steps)) {
    const lines = wanted.get(step.path) ?? [];
    if (!lines.includes(step.line)) wanted.set(step.path, [...lines, ...around(step.line)]);
  }
  return wanted;
}

function label(text: string): string {
  return neutralise(text.slice(0, LONGEST_LABEL));
}

/** Of a large graph, only the statements on the lines shown. */
function dependencesOf(source: SourceFunction, shown: ReadonlySet<number>): Dependences | string {
  const graph = buildGraph(source);
  const nodes = graph.nodes.filter(({ kind, line }) => kind !== "exit" && shown.has(line));
  const kept = new Set(nodes.map(({ id }) => id));
  // Every outermost statement depends on the entry, which tells nothing.
  const edges = graph.edges.flatMap(({ from, to, kind, label: text = "" }) =>
    kind === "cfg" || (kind === "control" && from === 0) || from === to || !kept.has(from) || !kept.has(to)
      ? []
      : [[from, to, kind, label(text)] as const],
  );
  if (nodes.length > MOST_NODES || edges.length > MOST_EDGES) {
    return `With ${nodes.length} statements and ${edges.length} dependences it is too large to draw. Try vulnlens graph --slice.`;
  }
  return { nodes: nodes.map((node) => [node.id, node.line, label(codeOf(graph, node))]), edges };
}

/** Results hold no source and no graphs, so this reads their files again. Give it a file's functions together. */
export class SubjectMaker {
  private readonly sources: Map<string, ColouredSource | undefined> = new Map();
  private parsed: { readonly path: string; readonly functions: Promise<readonly SourceFunction[]> } | undefined;

  constructor(private readonly readSource: ReadSource) {}

  async subjectOf(listed: ScannedFunction): Promise<Subject> {
    const listings: Listing[] = [];
    for (const [path, numbers] of wantedLines(listed)) {
      listings.push({ path: neutralise(path), lines: (await this.sourceOf(path))?.lines(numbers) ?? [] });
    }
    const graph = await this.graphOf(listed, new Set(listings[0].lines.map(([number]) => number))).catch(
      (error) => `There is no graph: ${neutralise(messageOf(error))}.`,
    );
    return bareSubject(listed, graph, listings);
  }

  private async graphOf(listed: ScannedFunction, shown: ReadonlySet<number>): Promise<Subject["graph"]> {
    const { path, name, startLine, endLine } = listed;
    if (this.parsed?.path !== path) this.parsed = { path, functions: this.parse(path) };
    const source = (await this.parsed.functions).find(
      (found) => found.name === name && found.startLine === startLine && found.endLine === endLine,
    );
    if (source) return dependencesOf(source, shown);
    // A page or a field's initialiser never had one.
    if (listed.statements.length === 0) return "There is no graph of this code.";
    return "The file has changed since it was scanned, so lines may be off.";
  }

  private async parse(path: string): Promise<readonly SourceFunction[]> {
    const language = languageOfPath(path);
    return language ? (await parseSource(await this.readSource(path), language)).functions : [];
  }

  private async sourceOf(path: string): Promise<ColouredSource | undefined> {
    const source = this.sources.has(path) ? this.sources.get(path) : await this.open(path);
    this.sources.delete(path);
    this.sources.set(path, source);
    if (this.sources.size > KEPT_FILES) this.sources.delete(this.sources.keys().next().value as string);
    return source;
  }

  /** Only source files are quoted, whatever a stored report names. */
  private async open(path: string): Promise<ColouredSource | undefined> {
    const language = kindOfPath(path);
    const text = language && (await this.readSource(path).catch(() => undefined));
    return language && text ? new ColouredSource(text, language === "header" ? "cpp" : language) : undefined;
  }
}

export function bareSubject(listed: ScannedFunction, graph: Subject["graph"], listings: Listing[] = []): Subject {
  const { startLine, endLine, parse, note, statements } = listed;
  const findings = listed.findings.map(({ steps, fix, trust, fingerprint }) => ({
    steps: steps.map(({ path, line, message }) => ({ path: neutralise(path), line, message: neutralise(message) })),
    fix,
    trust,
    fingerprint,
  }));
  return { startLine, endLine, parse, note: note && neutralise(note), statements, findings, listings, graph };
}
