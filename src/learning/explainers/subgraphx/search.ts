import type { SubgraphXSettings } from "../settings.js";
import { FRAME, largestComponent, type SearchGraph } from "./search-graph.js";

/** However tight the budget, a step chooses among this many children. */
const FEWEST_CHILDREN = 4;

interface State {
  readonly statements: readonly number[];
  /** The state from which it was first reached. */
  readonly parent?: State;
  reward: number;
  visits: number;
  total: number;
  children?: State[];
}

export interface SearchResult {
  /** Shrinking sets of statements, from all of them to the answer. */
  readonly path: readonly (readonly number[])[];
  readonly candidates: number;
  readonly budgetHit: boolean;
  /** Whether any two subgraphs differed in their rewards. */
  readonly informative: boolean;
}

/** Monte Carlo tree search for the small connected subgraph with the highest reward. */
export function searchSubgraphs(
  searchGraph: SearchGraph,
  rewardsOf: (subgraphs: readonly (readonly number[])[]) => number[],
  settings: SubgraphXSettings,
): SearchResult {
  const goal = Math.max(1, Math.floor(settings.share * searchGraph.statements.length));
  const { width, stride } = paceOf(searchGraph.statements.length - goal, settings);
  const root: State = { statements: searchGraph.statements, reward: 0, visits: 0, total: 0 };
  const states = new Map<string, State>();
  let exhausted = false;

  const expand = (parent: State): State[] => {
    const children = new Set<State>();
    const fresh: State[] = [];
    for (const statements of prunings(
      searchGraph,
      parent.statements,
      width,
      Math.min(stride, parent.statements.length - goal),
    )) {
      const key = statements.join();
      if (!states.has(key)) {
        exhausted ||= states.size >= settings.candidates;
        if (exhausted) break;
        fresh.push({ statements, parent, reward: 0, visits: 0, total: 0 });
        states.set(key, fresh[fresh.length - 1]);
      }
      children.add(states.get(key) as State);
    }
    const rewards = rewardsOf(fresh.map(({ statements }) => statements));
    for (const [at, state] of fresh.entries()) state.reward = rewards[at];
    return [...children];
  };

  for (let rollout = 0; rollout < settings.rollouts && !exhausted; rollout++) {
    const visited: State[] = [];
    let state = root;
    while (state.statements.length > goal) {
      state.children ??= expand(state);
      if (exhausted) break;
      state = mostPromising(state.children, settings.exploration);
      visited.push(state);
    }
    for (const each of visited) {
      each.visits++;
      each.total += state.reward;
    }
  }

  const all = [...states.values()];
  const small = all.filter(({ statements }) => statements.length <= goal);
  const path: (readonly number[])[] = [];
  for (let at: State | undefined = bestBy(small, ({ reward }) => reward) ?? root; at; at = at.parent) {
    path.unshift(at.statements);
  }
  return {
    path,
    candidates: all.length,
    budgetHit: exhausted || stride > 1 || width < Math.min(settings.expand, searchGraph.statements.length),
    informative: all.some(({ reward }) => reward !== all[0].reward),
  };
}

/** Children per step and statements removed per step, such that the first rollout ends within the budget. */
function paceOf(depth: number, { expand, candidates }: SubgraphXSettings): { width: number; stride: number } {
  const width = Math.min(expand, candidates, Math.max(FEWEST_CHILDREN, Math.floor(candidates / Math.max(1, depth))));
  return { width, stride: Math.max(1, Math.ceil(depth / Math.floor(candidates / width))) };
}

/** Removes each of the least connected statements, or groups of `stride`, and keeps what hangs together. */
function prunings(searchGraph: SearchGraph, statements: readonly number[], width: number, stride: number): number[][] {
  const inside = new Set([...statements, FRAME]);
  const byDegree = statements
    .map((statement) => ({
      statement,
      degree: searchGraph.neighbours[statement].filter((other) => inside.has(other)).length,
    }))
    .sort((a, b) => a.degree - b.degree)
    .map(({ statement }) => statement);
  return Array.from({ length: Math.min(width, Math.floor(statements.length / stride)) }, (_, at) =>
    largestComponent(
      searchGraph,
      byDegree.toSpliced(at * stride, stride).sort((a, b) => a - b),
    ),
  );
}

function mostPromising(children: readonly State[], exploration: number): State {
  // At least 1, so that rewards guide the first visit too.
  const root = Math.sqrt(children.reduce((sum, { visits }) => sum + visits, 0) || 1);
  const promise = ({ reward, visits, total }: State): number =>
    (visits > 0 ? total / visits : 0) + (exploration * reward * root) / (1 + visits);
  return bestBy(children, promise) as State;
}

function bestBy(states: readonly State[], worth: (state: State) => number): State | undefined {
  return states.reduce((best, state) => (worth(state) > worth(best) ? state : best), states[0]);
}
