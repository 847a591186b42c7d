import { INKS, type Listing, type QuotedStep, type SourceLine, type Weight } from "./data.js";
import { type Child, dataOf, element, markCurrent, shade } from "./dom.js";

function coloured([, text, ...runs]: SourceLine): Child[] {
  let end = 0;
  return runs.map((run) => {
    const start = end;
    end += Math.floor(run / INKS.length);
    return element("span", { class: INKS[run % INKS.length] }, text.slice(start, end));
  });
}

function lineOf(line: SourceLine, weight?: number): HTMLElement {
  return element(
    "div",
    { class: "line", "data-line": line[0] },
    element("span", { class: "weight" }, weight?.toFixed(2).replace("-0.00", "0.00")),
    element("span", { class: "position" }, String(line[0])),
    element("code", {}, ...coloured(line)),
  );
}

function listingNumbered(number: number): Listing {
  return dataOf(`listing-${number}`);
}

function declarationOf({ path, lines }: Listing): HTMLElement {
  return element("div", { class: "declaration" }, element("small", {}, path), ...lines.map((line) => lineOf(line)));
}

/** By line: the sum of the weights of the statements that start there. */
function sumsOf(statements: readonly Weight[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { line, weight } of statements) sums.set(line, (sums.get(line) ?? 0) + weight);
  return sums;
}

/** Each function that a path goes through, whole, with each step under its line. */
export class SourcePane {
  readonly root: HTMLElement = element("div", { class: "source" });
  private readonly lines: Map<string, HTMLElement> = new Map();
  /** By step. One whose line is not quoted has none. */
  private readonly notes: (HTMLElement | undefined)[] = [];

  constructor(
    own: number | undefined,
    private readonly weights: readonly Weight[],
    private readonly steps: readonly QuotedStep[],
    private readonly onPick: (path: string, line: number, step?: number) => void,
  ) {
    for (const number of new Set([
      ...steps.map(({ listing }) => listing),
      own,
      ...weights.map(({ listing }) => listing),
    ])) {
      if (number !== undefined) this.root.append(this.blockOf(number));
    }
  }

  /** Marks a line and its step, and gives what must then be in sight. */
  show(path: string, line: number, step: number): HTMLElement[] {
    const note = this.notes[step];
    const row = this.lines.get(`${line} ${path}`);
    markCurrent([...this.lines.values(), ...this.notes.filter((each) => each !== undefined)], [row, note]);
    return [row, note].filter((each) => each !== undefined);
  }

  private blockOf(number: number): HTMLElement {
    const { path, name, lines } = listingNumbered(number);
    const statements = this.weights.filter(({ listing }) => listing === number);
    const sums = sumsOf(statements);
    const largest = this.weights.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), Number.MIN_VALUE);
    const heading = element("h4", {}, name && element("code", {}, name), element("small", {}, path));
    const block = element("div", { class: "listing" }, heading);
    if (lines.length === 0) block.append(element("p", { class: "soft" }, "The file could not be read."));
    for (const [at, line] of lines.entries()) {
      const [position] = line;
      const previous = lines[at - 1]?.[0] ?? position;
      if (previous < position - 1)
        block.append(element("div", { class: "gap" }, `Lines ${previous + 1} to ${position - 1} are left out.`));
      const row = lineOf(line, sums.get(position));
      const begun = statements.find((each) => each.line < position && position <= (each.endLine ?? 0));
      const weight = sums.get(position) ?? begun?.weight;
      if (weight !== undefined) shade(row, weight, largest);
      row.addEventListener("click", () => this.onPick(path, position));
      block.append(row);
      const here = [...this.steps.keys()].filter((order) => {
        const step = this.steps[order];
        return step.listing === number && step.line === position;
      });
      // The lines around two steps outside any function may overlap.
      if (here.length > 0 || !this.lines.has(`${position} ${path}`)) this.lines.set(`${position} ${path}`, row);
      for (const order of here) block.append(this.noteOf(order));
    }
    return block;
  }

  private noteOf(order: number): HTMLElement {
    const { path, line, message, declarations = [] } = this.steps[order];
    const note = element(
      "div",
      { class: "step", tabindex: -1 },
      element("p", {}, element("span", { class: "mark" }, String(order + 1)), message),
      ...declarations.map((number) => declarationOf(listingNumbered(number))),
    );
    note.addEventListener("click", () => this.onPick(path, line, order));
    this.notes[order] = note;
    return note;
  }
}
