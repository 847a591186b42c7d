import { type Encoded, NO_STATEMENT } from "../../features/encoded.js";

/**
 * The model's graph with each statement's nodes merged, and with no directions. Vertex 0 stands for the nodes of no
 * statement, such as the entry: it joins others, and is never removed.
 */
export interface SearchGraph {
  readonly statements: readonly number[];
  /** By statement id. */
  readonly neighbours: readonly (readonly number[])[];
}

export const FRAME: number = 0;

/** `size` is the number of nodes in the function's graph. */
export function searchGraphOf({ statementOf, from, to }: Encoded, size: number): SearchGraph {
  const vertexOf = statementOf.map((statement) => (statement === NO_STATEMENT ? FRAME : statement));
  const joined = Array.from({ length: size }, () => new Set<number>());
  for (let edge = 0; edge < from.length; edge++) {
    const [a, b] = [vertexOf[from[edge]], vertexOf[to[edge]]];
    if (a === b) continue;
    joined[a].add(b);
    joined[b].add(a);
  }
  const statements = [...new Set(vertexOf)].filter((vertex) => vertex !== FRAME).sort((a, b) => a - b);
  return { statements, neighbours: joined.map((others) => [...others]) };
}

/** The most of these statements that hang together, in order. The earliest such group wins a tie. */
export function largestComponent({ neighbours }: SearchGraph, statements: readonly number[]): number[] {
  const unseen = new Set([...statements, FRAME]);
  let largest: number[] = [];
  for (const start of statements) {
    if (!unseen.delete(start)) continue;
    const reached = [start];
    for (const vertex of reached) for (const other of neighbours[vertex]) if (unseen.delete(other)) reached.push(other);
    const component = reached.filter((vertex) => vertex !== FRAME);
    if (component.length > largest.length) largest = component;
  }
  return largest.sort((a, b) => a - b);
}

/** The other statements within `hops` edges of these. */
export function around({ neighbours }: SearchGraph, statements: readonly number[], hops: number): number[] {
  const distances = new Map(statements.map((statement) => [statement, 0]));
  for (const [vertex, distance] of distances) {
    if (distance >= hops) break;
    for (const other of neighbours[vertex]) if (!distances.has(other)) distances.set(other, distance + 1);
  }
  return [...distances.keys()].slice(statements.length).filter((vertex) => vertex !== FRAME);
}
