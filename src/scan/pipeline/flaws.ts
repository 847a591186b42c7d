import type { FunctionGraph } from "../../code/graph/types.js";
import { unitOf } from "../../code/source/unit.js";
import { type Facts, factsOf } from "../../facts/facts.js";
import { cweOf, type Hazard } from "../../facts/hazards.js";
import { eventsOf, type Position } from "../../facts/trail.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import type { Subject } from "../../learning/explainers/explainer.js";
import { scoresWithout } from "../../learning/explainers/occlusion.js";
import { logistic } from "../../learning/tensor/index.js";
import { sentenceOfEvent, sentenceOfHarm, sentenceOfNotes } from "./sentences.js";

export interface FlawStep extends Pick<Position, "unit" | "line" | "node"> {
  readonly message: string;
  /** One of the values that meet in the harm starts here, as a buffer and the data that overruns it both do. */
  readonly isSource?: boolean;
}

/** One thing that is wrong with a flagged function, as a path to where it does harm. */
export interface Flaw {
  readonly rule?: string;
  readonly cwe: number | undefined;
  /** The statement of the function at which the harm is done, or from which it is called. */
  readonly node: number;
  /** The analysis traced it. Otherwise it is where the model's weight lies. */
  readonly isTraced: boolean;
  readonly score: number;
  readonly steps: readonly FlawStep[];
  /** The function's score with the features of the steps' statements zeroed. */
  readonly scoreWithout: number;
}

const LIKELY = 0.7;

/**
 * The flaws of a function whose score has reached `threshold`. `scores` are the explainer's. Only in Java do the facts
 * trace any. If there is none and the model `mayGuess`, it is where the model's weight lies.
 */
export function flawsOf(
  model: NetworkModel,
  { graph, encoded }: Subject,
  scores: Float32Array,
  threshold: number,
  mayGuess: boolean,
): Flaw[] {
  const facts = factsOf(graph);
  const [{ score, nodeLogits }] = model.assessEncoded([encoded]);
  const judged = (graph.source.language === "java" ? facts.hazards : [])
    .map((hazard, at) => ({ hazard, score: logistic(nodeLogits?.[graph.nodes.length + at] ?? -Infinity) }))
    .sort((a, b) => b.score - a.score);
  const distinct = judged.filter(
    ({ hazard }, at) => judged.findIndex((other) => isSameFlaw(other.hazard, hazard)) === at,
  );
  let traced = distinct.filter((each) => each.score >= threshold);

  const top = graph.nodes.slice(1, -1).reduce((best, { id }) => (scores[id] > scores[best] ? id : best), 1);
  // Flagged for the sum of its parts, a function is reported by a hazard that is a large one of those, if it has any.
  const isLarge = ({ hazard, score: own }: (typeof judged)[number]): boolean => own >= LIKELY || hazard.node === top;
  if (traced.length === 0)
    traced = distinct
      .filter(isLarge)
      .slice(0, 1)
      .map(({ hazard }) => ({ hazard, score }));
  if (traced.length === 0 && !mayGuess) return [];
  const flaws =
    traced.length > 0
      ? traced.map(({ hazard, score: own }) => ({
          rule: hazard.kind,
          cwe: cweOf(hazard),
          node: hazard.node,
          isTraced: true,
          score: Math.min(own, score),
          steps: stepsTo(graph, hazard),
        }))
      : [{ cwe: undefined, node: top, isTraced: false, score, steps: stepsAround(graph, facts, scores, top) }];
  const without = scoresWithout(
    model,
    encoded,
    flaws.map(({ steps }) => steps.map(({ node }) => node)),
  );
  return flaws.map((flaw, at) => ({ ...flaw, scoreWithout: without[at] })).sort((a, b) => a.node - b.node);
}

/** One mistake often does two harms, as when a length overruns both a source and a target. */
function isSameFlaw(a: Hazard, b: Hazard): boolean {
  // One call can lead to several sinks.
  const sharesSink = (a.call === 0 && b.call === 0) || (a.unit === b.unit && a.line === b.line);
  return a.node === b.node && cweOf(a) === cweOf(b) && sharesSink;
}

function stepsTo(graph: FunctionGraph, hazard: Hazard): FlawStep[] {
  const steps: FlawStep[] = [];
  const add = (
    { unit, line, node }: Pick<Position, "unit" | "line" | "node">,
    message: string,
    isSource = false,
  ): void => {
    if (!steps.some((step) => step.line === line && step.message === message))
      steps.push({ unit, line, node, message, isSource });
  };
  // Each cause is in order, and a stable sort by the function's own statement weaves them together.
  const events = hazard.causes.flatMap(eventsOf);
  const isWoven = hazard.causes.length > 1;
  for (const event of isWoven ? events.toSorted((a, b) => a.node - b.node) : events) {
    const last = steps.at(-1);
    if (event.verb !== "assigned" || last?.line !== event.line || last.unit !== event.unit)
      add(event, sentenceOfEvent(event), event.previous === undefined);
  }
  const [unit, { line }] = [unitOf(graph.source), graph.nodes[hazard.node]];
  if (hazard.call !== 0 && !steps.some((step) => step.unit === unit && step.line === line)) {
    add({ unit, line, node: hazard.node }, "The call here hands it on.");
  }
  add(hazard, sentenceOfHarm(hazard));
  return steps;
}

/** The heaviest source of the statement's values, the heaviest test that controls it, and the statement. */
function stepsAround(graph: FunctionGraph, { notes }: Facts, scores: Float32Array, top: number): FlawStep[] {
  if (graph.nodes.length <= 2) return [];
  const unit = unitOf(graph.source);
  const step = (node: number, message: string): FlawStep => ({ unit, line: graph.nodes[node].line, node, message });
  const heaviest = (kind: "data" | "control") =>
    graph.edges
      .filter((edge) => edge.kind === kind && edge.to === top && (kind === "data" || edge.from > 0))
      .sort((a, b) => scores[b.from] - scores[a.from])[0];
  const [source, test] = [heaviest("data"), heaviest("control")];
  const names = source?.label ?? "A value";
  const before = [
    source &&
      step(source.from, source.from === 0 ? `${names} comes from the caller.` : `${names} may get its value here.`),
    test && step(test.from, "This test decides whether the statement runs."),
  ].filter((found) => found !== undefined);
  const reason = "The model finds it like statements that security fixes have changed.";
  return [
    ...before.sort((a, b) => a.node - b.node),
    step(top, [sentenceOfNotes(notes[top] ?? []), reason].join(" ").trim()),
  ];
}
