/** The slice on a change's critical variables, which is the ground truth of "Are We There Yet?". */
import { definitionsAndUses, type NodeAccesses } from "../code/graph/accesses.js";
import { type Digraph, digraphOf, filled, markReachable } from "../code/graph/digraph.js";
import type { Access, Place } from "../code/graph/places.js";
import { type EdgeKind, type FunctionGraph, isStatement } from "../code/graph/types.js";

/** One place where a function changed, in node ids. */
export interface Change {
  /** The statements of the old side that stand for it. */
  readonly at: readonly number[];
  /** The statements that only the old side has, and those that only the new side has. */
  readonly deleted: readonly number[];
  readonly added: readonly number[];
}

/** The same for one variable or field on both sides of a fix. What a pointer points to counts as the pointer. */
function keyOf({ name, parent }: Place): string {
  return [parent && keyOf(parent), name].filter(Boolean).join(".");
}

/** What these statements name. To name `a->b` is not to name `a`. */
function namedBy(statements: readonly NodeAccesses[]): string[] {
  return statements.flatMap(({ definitions, uses }) => {
    const keys = [...new Set([...definitions, ...uses].map(({ place }) => keyOf(place)))];
    return keys.filter((key) => !keys.some((other) => other.startsWith(`${key}.`)));
  });
}

/** Those that a change assigns, and those that only one side names. Failing both, all that it names. */
function criticalVariables(deleted: readonly NodeAccesses[], added: readonly NodeAccesses[]): Set<string> {
  const assigned = [...deleted, ...added]
    .flatMap(({ definitions }) => definitions.filter(({ kind }) => kind !== "call"))
    .map(({ place }) => keyOf(place));
  const [old, fresh] = [new Set(namedBy(deleted)), new Set(namedBy(added))];
  const named = [...old, ...fresh];
  const critical = [...assigned, ...named.filter((key) => old.has(key) !== fresh.has(key))];
  return new Set(critical.length > 0 ? critical : named);
}

/** The nodes that read a variable after a change, as long as nothing has overwritten it. */
function readersAfter(flow: Digraph, accesses: readonly NodeAccesses[], change: Change, key: string): number[] {
  const overwrites = ({ kind, place }: Access): boolean =>
    kind === "write" && place.name !== undefined && `${key}.`.startsWith(`${keyOf(place)}.`);
  const reached = new Set(change.at);
  for (const node of reached) {
    if (!change.deleted.includes(node) && accesses[node].definitions.some(overwrites)) continue;
    for (const next of flow.successors[node]) reached.add(next);
  }
  return [...reached].filter((node) => accesses[node].uses.some(({ place }) => keyOf(place) === key));
}

/**
 * The changed statements, the later readers of their critical variables, and all that depends by data on
 * those. Where a change reaches nothing in this way, what it controls counts instead.
 * `parameterReaders` read a parameter that changed.
 */
export function criticalSlice(
  before: FunctionGraph,
  after: FunctionGraph,
  changes: readonly Change[],
  parameterReaders: readonly number[] = [],
): number[] {
  const size = before.nodes.length;
  const digraph = (kind: EdgeKind): Digraph =>
    digraphOf(
      size,
      before.edges.filter((edge) => edge.kind === kind),
    );
  const [flow, values, control] = [digraph("cfg"), digraph("data"), digraph("control")];
  const [old, fresh] = [definitionsAndUses(before), definitionsAndUses(after)];
  const marks = filled(size, 0);
  for (const reader of parameterReaders) markReachable(values.successors, reader, marks, 1);
  const members = new Set(changes.flatMap(({ at }) => at));
  for (const change of changes) {
    const keys = criticalVariables(
      change.deleted.map((node) => old[node]),
      change.added.map((node) => fresh[node]),
    );
    const readers = [...keys].flatMap((key) => readersAfter(flow, old, change, key));
    for (const reader of readers) markReachable(values.successors, reader, marks, 1);
    if (readers.some((reader) => !change.deleted.includes(reader))) continue;
    for (const node of change.deleted.flatMap((one) => control.successors[one])) members.add(node);
  }
  return before.nodes
    .filter((node) => isStatement(node) && (marks[node.id] || members.has(node.id)))
    .map(({ id }) => id);
}
