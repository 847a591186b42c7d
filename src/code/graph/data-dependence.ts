import { Effort } from "../source/effort.js";
import type { SourceFunction } from "../source/syntax.js";
import { findAccesses } from "./accesses.js";
import { filled } from "./digraph.js";
import { type Access, isUse, type Place, placeText } from "./places.js";
import { ReachingDefinitions } from "./reaching.js";
import type { GraphEdge } from "./types.js";
import { Versions } from "./versions.js";
import type { ControlFlow } from "./wiring.js";

/** One place's value passing to a node, in a list of all that the node receives. */
interface Flow {
  readonly from: number;
  readonly place: Place | undefined;
  readonly next: Flow | undefined;
}

/** Adds an edge from each definition to the other nodes that use it. */
export function addDataDependence(source: SourceFunction, flow: ControlFlow, edges: GraphEdge[]): void {
  const { nodes } = flow;
  const incoming: (Flow | undefined)[] = nodes.map(() => undefined);
  const report = (from: number, to: number, place: Place | undefined): void => {
    const next = incoming[to];
    if (from !== to && (next?.from !== from || next.place !== place)) incoming[to] = { from, place, next };
  };

  const versions = new Versions(nodes.length, flow.edges, new Effort(source.tokens.length));
  const reaching = new ReachingDefinitions(versions, report);
  for (const accesses of byVariable(findAccesses({ source, nodes }), versions.tree.enter)) {
    if (accesses.some(isUse) && !accesses.every(isUse)) reaching.connect(accesses);
  }
  for (const [from, to] of flow.values) report(from.id, to.id, undefined);

  const lastTarget = filled(nodes.length, -1);
  const labels: (string | undefined)[] = nodes.map(() => undefined);
  for (let to = 0; to < nodes.length; to++) {
    if (!incoming[to]) continue;
    const sources: number[] = [];
    for (let item = incoming[to]; item; item = item.next) {
      const text = item.place && placeText(item.place, source.language);
      if (lastTarget[item.from] === to) labels[item.from] = prepend(text, labels[item.from]);
      else {
        lastTarget[item.from] = to;
        labels[item.from] = text;
        sources.push(item.from);
      }
    }
    for (const from of sources) edges.push({ from, to, kind: "data", label: labels[from] });
  }
}

/** Groups accesses by root, each group in the order of `position`. */
function byVariable(accesses: readonly Access[], position: readonly number[]): Iterable<Access[]> {
  const firstAt = filled(position.length, -1);
  for (let index = accesses.length - 1; index >= 0; index--) firstAt[position[accesses[index].node]] = index;
  const groups = new Map<Place, Access[]>();
  for (const first of firstAt) {
    if (first < 0) continue;
    for (let index = first; index < accesses.length && accesses[index].node === accesses[first].node; index++) {
      const access = accesses[index];
      const group = groups.get(access.place.root);
      if (group) group.push(access);
      else groups.set(access.place.root, [access]);
    }
  }
  return groups.values();
}

function prepend(text: string | undefined, list: string | undefined): string | undefined {
  if (text === undefined || list === undefined || text === list) return text ?? list;
  return list.includes(text) && list.split(", ").includes(text) ? list : `${text}, ${list}`;
}
