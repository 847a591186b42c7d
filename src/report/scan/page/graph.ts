import type { Dependences, Weight } from "./data.js";
import { arrowOf, element, markCurrent, shade, shape } from "./dom.js";

const ROW = 30;
const BOX = { width: 270, height: 22, characters: 35 };
const ROOM = { control: 56, data: 84 };

function arrowhead(kind: string): SVGElement {
  const size = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
  return shape(
    "marker",
    { id: `tip-${kind}`, class: kind, orient: "auto", ...size },
    shape("path", { d: "M0 0L8 4L0 8z" }),
  );
}

/**
 * Statements in source order, with data dependences as arcs on the right and control dependences on the left. That
 * needs no layout, so the page draws any finding's graph at once.
 */
export class GraphPane {
  readonly root: HTMLElement = element("div", { class: "graph" });
  private boxes: { readonly id: number; readonly line: number; readonly drawn: SVGElement }[] = [];
  private arcs: { readonly ends: readonly number[]; readonly drawn: SVGElement }[] = [];
  private line: number | undefined;

  /** `onPick` is given the node to keep in sight, or none when the reader wants to see its line. */
  constructor(
    private readonly graph: Dependences,
    private readonly statements: readonly (Weight & { readonly node?: number })[],
    private readonly onPick: (line: number, node: Element | undefined) => void,
  ) {
    this.root.addEventListener("keydown", (event) => {
      const at = this.boxes.findIndex(({ drawn }) => drawn === event.target);
      const step = arrowOf(event);
      if (at < 0 || !(step || event.key === "Enter" || event.key === " ")) return;
      event.preventDefault();
      const next = this.boxes[at + step] ?? this.boxes[at];
      next.drawn.focus({ preventScroll: true });
      onPick(next.line, step ? next.drawn : undefined);
    });
  }

  /** Draws the statements on these lines and those that they depend on or, with no lines, all. */
  draw(lines?: ReadonlySet<number>): void {
    const seeds = new Set(this.graph.nodes.filter(([, line]) => lines?.has(line) ?? true).map(([id]) => id));
    const kept = new Set([...seeds, ...this.graph.edges.filter(([, to]) => seeds.has(to)).map(([from]) => from)]);
    const nodes = this.graph.nodes.filter(([id]) => kept.has(id));
    const middles = new Map(nodes.map(([id], at) => [id, (at + 0.5) * ROW]));
    this.boxes = nodes.map((node, at) => ({ id: node[0], line: node[1], drawn: this.boxOf(node, at) }));
    this.arcs = this.graph.edges.flatMap(([from, to, kind, label]) => {
      const [start, end] = [middles.get(from), middles.get(to)];
      if (start === undefined || end === undefined) return [];
      const [side, x] = kind === "data" ? [1, ROOM.control + BOX.width] : [-1, ROOM.control];
      const span = Math.abs(end - start) / ROW;
      const bend = x + (side * 1.3 * ROOM[kind] * span) / (span + 3);
      const d = `M${x} ${start + 3}C${bend} ${start + 3} ${bend} ${end - 3} ${x} ${end - 3}`;
      const title = shape("title", {}, `${kind}: ${label}`);
      return [
        {
          ends: [from, to],
          drawn: shape("path", { class: `arc ${kind}`, d, "marker-end": `url(#tip-${kind})` }, title),
        },
      ];
    });
    const viewBox = `0 0 ${ROOM.control + BOX.width + ROOM.data} ${Math.max(1, nodes.length) * ROW}`;
    const drawing = shape("svg", { viewBox, role: "group", "aria-label": "Dependence graph" });
    drawing.append(shape("defs", {}, arrowhead("data"), arrowhead("control")));
    for (const { drawn } of [...this.arcs, ...this.boxes]) drawing.append(drawn);
    this.root.replaceChildren(drawing);
    this.show(this.line);
  }

  /** Brings out the statements on a line, and their dependences. */
  show(line: number | undefined): void {
    this.line = line;
    const chosen = this.boxes.filter((box) => box.line === line);
    markCurrent(
      this.boxes.map(({ drawn }) => drawn),
      chosen.map(({ drawn }) => drawn),
    );
    for (const { ends, drawn } of this.arcs)
      drawn.classList.toggle(
        "near",
        chosen.some(({ id }) => ends.includes(id)),
      );
    for (const box of this.boxes) box.drawn.tabIndex = box === (chosen[0] ?? this.boxes[0]) ? 0 : -1;
  }

  private boxOf([id, line, code]: Dependences["nodes"][number], at: number): SVGElement {
    const text = `${line}  ${code}`;
    const transform = `translate(${ROOM.control} ${at * ROW + (ROW - BOX.height) / 2})`;
    const box = shape(
      "g",
      { class: "node", role: "button", "data-line": line, "aria-label": `Line ${line}: ${code}`, transform },
      shape("title", {}, code),
      shape("rect", { width: BOX.width, height: BOX.height, rx: 4 }),
      shape("text", { x: 7, y: 15 }, text.length > BOX.characters ? `${text.slice(0, BOX.characters)}…` : text),
    );
    const weight = this.statements.find((each) =>
      each.node === undefined ? each.line === line : each.node === id,
    )?.weight;
    if (weight) shade(box, weight, Math.abs(this.statements[0].weight));
    box.addEventListener("click", () => this.onPick(line, box));
    box.addEventListener("dblclick", () => this.onPick(line, undefined));
    return box;
  }
}
