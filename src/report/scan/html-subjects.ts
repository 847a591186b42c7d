import { shortHash } from "../../base/digest.js";
import { messageOf } from "../../base/errors.js";
import { buildGraph } from "../../code/graph/build.js";
import { codeOf } from "../../code/graph/code.js";
import { languageOfPath } from "../../code/source/files.js";
import { parseSource } from "../../code/source/parse.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import type { ScannedFunction, Step } from "../../scan/types.js";
import { trustSentence, unlistedSentence } from "../common/finding-text.js";
import { neutralise } from "../common/terminal.js";
import { type Extent, type QuotedFile, QuotedFiles, type ReadSource } from "./html-files.js";
import { type Reliance, relianceOf } from "./html-reliance.js";
import type { Dependences, Listing, Quote, QuotedFinding, Subject, Weight } from "./page/data.js";

/** Of a longer function, only the lines around its steps and heaviest statements are kept. */
const LONGEST_LISTING = 5000;
const LONGEST_DECLARATION = 8;
/** Shown on each side of such a line, and of a step that lies in no function. */
const LINES_OF_CONTEXT = 10;
const HEAVIEST = 20;
const MOST_NODES = 400;
const MOST_EDGES = 3000;
const LONGEST_LABEL = 80;

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

function around(line: number): number[] {
  return range(line - LINES_OF_CONTEXT, line + LINES_OF_CONTEXT);
}

function isWithin({ path, startLine, endLine }: ScannedFunction, step: Omit<Step, "message">): boolean {
  return step.path === path && step.line >= startLine && step.line <= endLine;
}

function linesOf({ startLine, endLine }: Extent, marked: readonly number[]): number[] {
  if (endLine - startLine < LONGEST_LISTING) return range(startLine, endLine);
  return [startLine, ...marked].flatMap(around).filter((line) => line >= startLine && line <= endLine);
}

function excerptOf({ file, declaration: { first, last, owner } }: Reliance): Listing {
  const numbers = range(first, Math.min(last, first + LONGEST_DECLARATION - 1));
  return { path: neutralise(file.path), lines: file.source.lines([owner?.line ?? first, ...numbers]) };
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
  private readonly files: QuotedFiles;
  private readonly numbers: Map<string, number> = new Map();
  private parsed: { readonly path: string; readonly functions: Promise<readonly SourceFunction[]> } | undefined;

  /** Many findings pass through one function, so `keep` is given each listing once, with the number that they use. */
  constructor(
    private readonly readSource: ReadSource,
    private readonly keep: (number: number, listing: Listing) => void,
  ) {
    this.files = new QuotedFiles(readSource);
  }

  async subjectOf(listed: ScannedFunction): Promise<Subject> {
    const { path, statements, findings } = listed;
    const inside = findings.flatMap(({ steps }) => steps).filter((step) => isWithin(listed, step));
    const marked = [...statements.slice(0, HEAVIEST), ...findings, ...inside].map(({ line }) => line);
    const shown = linesOf(listed, marked);
    const listing = await this.listingOf(path, listed.name, shown);
    const graph = await this.graphOf(listed, new Set(shown)).catch(
      (error) => `There is no graph: ${neutralise(messageOf(error))}.`,
    );
    const bare = bareSubject(listed, graph);
    const quoted: QuotedFinding[] = [];
    for (const [at, { steps, explanation }] of findings.entries()) {
      const quotes = await this.quotesOf(listed, listing, steps);
      const finding = bare.findings[at];
      const weights: Weight[] = [];
      for (const statement of explanation?.statements ?? []) {
        const { listing: number } = await this.placeOf(listed, listing, statement);
        weights.push({ ...statement, path: neutralise(statement.path), listing: number });
      }
      quoted.push({
        ...finding,
        steps: finding.steps.map((step, order) => ({ ...step, ...quotes[order] })),
        explanation: explanation && { by: neutralise(explanation.by), weights },
      });
    }
    return { ...bare, listing, findings: quoted };
  }

  /** A declaration stands at the first step that relies on it, and again at the one that does the harm. */
  private async quotesOf(listed: ScannedFunction, own: number, steps: readonly Step[]): Promise<Quote[]> {
    const quotes: Quote[] = [];
    const told = new Set<number>();
    for (const step of steps) {
      const { file, within, listing } = await this.placeOf(listed, own, step);
      const relied = file ? await relianceOf(this.files, file, step.line, within) : [];
      const numbers = relied.map(excerptOf).map((excerpt) => this.numberOf(excerpt));
      const declarations = [...new Set(numbers)].filter((number) => step === steps.at(-1) || !told.has(number));
      for (const number of numbers) told.add(number);
      quotes.push({ listing, declarations });
    }
    return quotes;
  }

  private async placeOf(
    listed: ScannedFunction,
    own: number,
    place: Omit<Step, "message">,
  ): Promise<{ file?: QuotedFile; within?: Extent; listing: number }> {
    const { path, line } = place;
    const file = await this.files.at(path);
    if (isWithin(listed, place)) return { file, within: listed, listing: own };
    const within = file?.functionAt(line);
    const listing = await this.listingOf(path, within?.name, within ? linesOf(within, [line]) : around(line));
    return { file, within, listing };
  }

  private async listingOf(path: string, name: string | undefined, numbers: readonly number[]): Promise<number> {
    const lines = (await this.files.at(path))?.source.lines(numbers) ?? [];
    return this.numberOf({ path: neutralise(path), name: name && neutralise(name), lines });
  }

  private numberOf(listing: Listing): number {
    const key = shortHash([listing.path, listing.name, listing.lines.map(([number]) => number)]);
    if (!this.numbers.has(key)) {
      this.keep(this.numbers.size, listing);
      this.numbers.set(key, this.numbers.size);
    }
    return this.numbers.get(key) as number;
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
}

export function bareSubject(listed: ScannedFunction, graph: Subject["graph"]): Subject {
  const { parse, note, statements } = listed;
  const findings = listed.findings.map((finding) => ({
    others: unlistedSentence(finding),
    // The page draws the other figures.
    doubts: trustSentence(listed.score, {
      ...finding,
      trust: { assumed: finding.trust.assumed, record: finding.trust.record },
    }),
    steps: finding.steps.map(({ path, line, message }) => ({
      path: neutralise(path),
      line,
      message: neutralise(message),
    })),
    fix: finding.fix,
    trust: {
      // A traced flaw does not rest on the network that ranks its function.
      scoreWithout: finding.cwe === null || finding.explanation ? finding.trust.scoreWithout : undefined,
      cloneAgreement: finding.trust.cloneAgreement,
    },
  }));
  return { parse, note: note && neutralise(note), statements, findings, graph };
}
