import { cweAddress } from "../../common/cwe.js";
import { Bar, type BarActions } from "./bar.js";
import type { QuotedFinding, QuotedStep, Row, Subject, Weight } from "./data.js";
import { button, type Child, element, markCurrent, reveal } from "./dom.js";
import { GraphPane } from "./graph.js";
import { badge } from "./list.js";
import type { Marks } from "./marks.js";
import { SourcePane } from "./source.js";

/** A graph with more statements starts with those near the finding. */
const SMALL_GRAPH = 14;
const SHADES = "Orange speaks for the finding and green against it";

function section(title: string, aside: Child, ...body: Child[]): HTMLElement {
  return element("section", {}, element("div", { class: "heading" }, element("h3", {}, title), aside), ...body);
}

function soft(text: string): HTMLElement {
  return element("p", { class: "soft" }, text);
}

function trustSection(
  score: number,
  { trust, doubts, others, explanation }: Partial<QuotedFinding>,
  { parse, note }: Subject,
): HTMLElement {
  const { scoreWithout, cloneAgreement } = trust ?? {};
  const isJudged = explanation !== undefined;
  const figures = [
    ["Score", score],
    ["Without the heaviest statements", scoreWithout],
    ["Agreement across rewritten copies", cloneAgreement],
  ] as const;
  const cells = figures.flatMap(([name, value]) =>
    value === undefined
      ? []
      : [element("dt", {}, name), element("dd", {}, element("meter", { value, "aria-label": name }), value.toFixed(3))],
  );
  return section(
    "Trust",
    undefined,
    element("dl", { class: "trust" }, ...cells),
    doubts && element("p", { class: "doubts" }, doubts),
    others && element("p", { class: "others" }, others),
    scoreWithout !== undefined &&
      soft("The further the score falls, the more those statements are the model's reason."),
    soft(isJudged ? "The judge gave this score." : "A score ranks findings. It is not a probability."),
    parse === "partial" && element("p", { class: "warning" }, "Some of this function's text was not understood."),
    note && element("p", { class: "warning" }, note),
  );
}

/** One finding. Its path, its source and its graph all follow one chosen line, and only the window scrolls. */
export class Detail {
  readonly bar: Bar;
  private readonly steps: readonly QuotedStep[];
  private readonly buttons: readonly HTMLElement[];
  private readonly source: SourcePane;
  private readonly graph: GraphPane | undefined;
  private step = -1;
  private chosen: readonly Element[] = [];

  constructor(
    root: HTMLElement,
    private readonly row: Row,
    private readonly subject: Subject,
    marks: Marks,
    actions: Omit<BarActions, "walk">,
  ) {
    const finding: Partial<QuotedFinding> = subject.findings.at(row.finding) ?? {};
    const { steps = [], fix, explanation } = finding;
    const { graph, statements, listing } = subject;
    const weights = explanation?.weights ?? statements.map((each) => ({ ...each, path: row.path, listing }));
    const own = weights.filter(({ path }) => path === row.path);
    this.steps = steps;
    this.bar = new Bar(row, marks, steps.length, { ...actions, walk: (by) => this.walk(by) });
    this.buttons = steps.map(({ path, line, message }, at) =>
      button(
        () => this.goTo(at),
        {},
        element("span", { class: "mark" }, String(at + 1)),
        element("span", {}, message, " ", element("small", {}, path === row.path ? `line ${line}` : `${path}:${line}`)),
      ),
    );
    this.source = new SourcePane(listing, weights, steps, (path, line, step) => this.choose(path, line, step));
    const onNode = (line: number, node?: Element): void => this.choose(row.path, line, undefined, node);
    this.graph = typeof graph === "string" ? undefined : new GraphPane(graph, own, onNode);

    const path = section(
      "Path",
      undefined,
      steps.length > 0
        ? element("ol", { class: "steps" }, ...this.buttons.map((each) => element("li", {}, each)))
        : soft("There is no path to show."),
      fix && element("p", { class: "fix" }, element("strong", {}, "Usual fix. "), fix),
    );
    const link = row.cwe && element("a", { href: cweAddress(row.cwe), target: "_blank", rel: "noreferrer" }, row.cwe);
    const hadFocus = root.contains(document.activeElement);
    root.replaceChildren(
      this.bar.root,
      element("h2", {}, badge(row.severity), ` ${row.title} in `, element("code", {}, row.name)),
      element(
        "p",
        { class: "soft place" },
        element("span", {}, `${row.path}:${row.line}`),
        row.rule && element("code", {}, row.rule),
        link,
        row.role && badge(row.role),
        row.aside && element("span", {}, "It fails no run."),
      ),
      element("div", { class: "pair" }, path, trustSection(row.score, finding, subject)),
      section("Source", soft(`${SHADES}${explanation ? `, by ${explanation.by}` : ""}`), this.source.root),
      this.graphSection(own),
    );
    if (hadFocus) root.focus({ preventScroll: true });
    // Each function's name sticks below the bar, which grows with the note and in a narrow window.
    new ResizeObserver(([{ target }]) => {
      if (target.isConnected) root.style.setProperty("--bar", `${target.clientHeight}px`);
    }).observe(this.bar.root);
    if (root.offsetParent) scrollTo(0, 0);
    this.graph?.show(row.line);
  }

  /** Goes on along the path, or back, and around at its ends. */
  walk(by: 1 | -1): void {
    const { length } = this.steps;
    if (length > 0) this.goTo(this.step < 0 && by < 0 ? length - 1 : (this.step + by + length) % length);
  }

  keepInSight(): void {
    reveal(this.chosen);
  }

  private goTo(step: number): void {
    this.choose(this.steps[step].path, this.steps[step].line, step);
    if (!this.bar.root.contains(document.activeElement))
      (this.chosen.at(-1) as HTMLElement).focus({ preventScroll: true });
  }

  private choose(path: string, line: number, step?: number, node?: Element): void {
    this.step = step ?? this.steps.findIndex((each) => each.path === path && each.line === line);
    markCurrent(this.buttons, [this.buttons[this.step]]);
    this.bar.showStep(this.step);
    this.graph?.show(path === this.row.path ? line : undefined);
    const quoted = this.source.show(path, line, this.step);
    this.chosen = node ? [node] : quoted.length > 0 ? quoted : this.buttons.slice(this.step, this.step + 1);
    this.keepInSight();
  }

  private graphSection(statements: readonly Weight[]): HTMLElement {
    const { graph } = this.subject;
    if (typeof graph === "string") return section("Dependences", undefined, soft(graph));
    const own = this.steps.filter(({ path }) => path === this.row.path);
    const near = new Set([this.row, ...own, ...statements.slice(0, 5)].map(({ line }) => line));
    const whole = element("input", { type: "checkbox" }) as HTMLInputElement;
    whole.checked = graph.nodes.length <= SMALL_GRAPH;
    const draw = (): void => this.graph?.draw(whole.checked ? undefined : near);
    whole.addEventListener("change", draw);
    draw();
    const legend = ["control", "data"].map((kind) => element("span", { class: `legend ${kind}` }, kind));
    return section(
      "Dependences",
      element("p", { class: "soft" }, ...legend, element("label", {}, whole, "all statements")),
      this.graph?.root,
    );
  }
}
