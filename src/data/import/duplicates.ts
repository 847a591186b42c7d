import type { Role } from "../rows.js";
import { heldOutRank, type Outline } from "./outline.js";

/** Why a sound row should go. */
export interface Redundancy {
  readonly kind: "duplicate" | "conflict" | "unchanged";
  readonly reason: string;
}

const ROLE_RANKS: Readonly<Record<Role, number>> = { background: 0, neighbour: 1, labelled: 2, pair: 3 };

/** The copy with the firmer label stays. Among equals it is the held-out one, so that training loses the leak. */
function outranks(row: Outline, other: Outline): boolean {
  return (ROLE_RANKS[row.role] - ROLE_RANKS[other.role] || heldOutRank(row.split) - heldOutRank(other.split)) > 0;
}

/** A pair stays or goes whole, and only for another pair with both sides the same. */
export function findRedundant(rows: readonly Outline[]): Map<Outline, Redundancy> {
  const redundant = new Map<Outline, Redundancy>();
  // For each label, the best row that gives it to a body.
  const holders = [new Map<string, Outline>(), new Map<string, Outline>()];
  const pairs = new Map<string, Outline>();
  const offer = (best: Map<string, Outline>, key: string, row: Outline): void => {
    const held = best.get(key);
    if (!held || outranks(row, held)) best.set(key, row);
  };
  for (const row of rows) {
    const [first, second] = row.bodies;
    if (first === second) {
      redundant.set(row, { kind: "unchanged", reason: "the fix changes no token" });
      continue;
    }
    offer(holders[row.label], first, row);
    if (row.role !== "pair") continue;
    offer(holders[0], second, row);
    offer(pairs, first + second, row);
  }
  for (const row of rows) {
    if (redundant.has(row)) continue;
    const [first, second] = row.bodies;
    const rival = row.role === "pair" ? undefined : holders[1 - row.label].get(first);
    const original = row.role === "pair" ? pairs.get(first + second) : holders[row.label].get(first);
    // "Not known to be vulnerable" is no evidence against a label.
    if (rival && ROLE_RANKS[rival.role] >= ROLE_RANKS.labelled) {
      redundant.set(row, { kind: "conflict", reason: `the same code has the other label at ${rival.at}` });
    } else if (original !== row) {
      redundant.set(row, { kind: "duplicate", reason: `a duplicate of ${original?.at}` });
    }
  }
  return redundant;
}
