import type { Step, Trust } from "../../../scan/types.js";
import { cweAddress } from "../../common/cwe.js";
import type { Row, Subject } from "./data.js";
import { button, type Child, element, markCurrent } from "./dom.js";
import { GraphPane } from "./graph.js";
import { badge } from "./list.js";
import { SourcePane } from "./source.js";

/** A graph with more statements starts with those near the finding. */
const SMALL_GRAPH = 14;

function section(title: string, aside: Child, ...body: Child[]): HTMLElement {
  return element("section", {}, element("div", { class: "heading" }, element("h3", {}, title), aside), ...body);
}

function soft(text: string): HTMLElement {
  return element("p", { class: "soft" }, text);
}

function trustSection(score: number, { scoreWithout, cloneAgreement }: Trust, { parse, note }: Subject): HTMLElement {
  const figures = [
    ["Score", score],
    ["Without the path's statements", scoreWithout],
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
    scoreWithout !== undefined &&
      soft("The further the score falls, the more those statements are the model's reason."),
    soft("A score ranks findings. It is not a probability."),
    parse === "partial" && element("p", { class: "warning" }, "Some of this function's text was not understood."),
    note && element("p", { class: "warning" }, note),
  );
}

/** One finding. Its path, its source and its graph all follow one chosen line. */
export class Detail {
  private readonly steps: readonly Step[];
  private readonly buttons: readonly HTMLElement[];
  private readonly source: SourcePane;
  private readonly graph: GraphPane | undefined;
  private step = -1;

  constructor(
    root: HTMLElement,
    private readonly row: Row,
    private readonly subject: Subject,
  ) {
    const { steps = [], fix = null, trust = {} } = subject.findings.at(row.finding) ?? {};
    this.steps = steps;
    this.buttons = steps.map(({ path, line, message }, at) =>
      button(
        () => this.show(path, line, at),
        {},
        element("span", { class: "mark" }, String(at + 1)),
        element("span", {}, message, " ", element("small", {}, path === row.path ? `line ${line}` : `${path}:${line}`)),
      ),
    );
    this.source = new SourcePane(subject, steps, (path, line) => this.show(path, line));
    const { graph, statements } = subject;
    this.graph =
      typeof graph === "string" ? undefined : new GraphPane(graph, statements, (line) => this.show(row.path, line));

    const path = section(
      "Path",
      undefined,
      steps.length > 0
        ? element("ol", { class: "steps" }, ...this.buttons.map((each) => element("li", {}, each)))
        : soft("There is no path to show."),
      fix && element("p", { class: "fix" }, element("strong", {}, "Usual fix. "), fix),
    );
    const link = row.cwe && element("a", { href: cweAddress(row.cwe), target: "_blank", rel: "noreferrer" }, row.cwe);
    root.replaceChildren(
      element("h2", {}, badge(row.severity), ` ${row.title} in `, element("code", {}, row.name)),
      element("p", { class: "soft place" }, `${row.path}:${row.line} `, link),
      element("div", { class: "pair" }, path, trustSection(row.score, trust, subject)),
      element(
        "div",
        { class: "pair panes" },
        section("Source", soft("The deeper the shade, the more a statement weighs"), this.source.root),
        this.graphSection(),
      ),
    );
    root.scrollTop = 0;
    this.show(row.path, row.line, -1);
  }

  /** Goes on along the path, or back, and around at its ends. */
  walk(by: 1 | -1): void {
    const { length } = this.steps;
    if (length === 0) return;
    const at = this.step < 0 && by < 0 ? length - 1 : (this.step + by + length) % length;
    this.buttons[at].focus();
    this.show(this.steps[at].path, this.steps[at].line, at);
  }

  private show(path: string, line: number, step?: number): void {
    this.step = step ?? this.steps.findIndex((each) => each.path === path && each.line === line);
    markCurrent(this.buttons, [this.buttons[this.step]]);
    this.source.show(path, line);
    this.graph?.show(path === this.row.path ? line : undefined);
  }

  private graphSection(): HTMLElement {
    const { graph, statements } = this.subject;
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
