import type { CohortName, Cohorts } from "./cohorts.js";
import type { Case } from "./measures.js";
import type { SampleName } from "./results.js";
import type { StudiedFunction } from "./test-split.js";
import type { Trials } from "./trial.js";

/** An explainer's work on one detector in one run. */
export interface Participant {
  readonly name: string;
  readonly baseline: boolean;
  /** It explains only this many functions of each cohort. */
  readonly limit?: number;
  /** By function id. */
  readonly trials: ReadonlyMap<string, Trials>;
}

/** All explanations of one detector in one run. */
export interface Panel {
  /** From 0. */
  readonly run: number;
  readonly cohorts: Cohorts;
  readonly participants: readonly Participant[];
}

export type Member = Omit<Participant, "trials">;

/** Explainers that are compared, on the first `size` functions of each cohort. */
export interface Sample {
  readonly name: SampleName;
  readonly size?: number;
  readonly members: readonly Member[];
}

/** One function in one panel. */
export interface Observation {
  readonly specimen: StudiedFunction;
  readonly panel: Panel;
}

/** Only an explainer that is in every panel is a member. */
export function samplesOf(panels: readonly Panel[]): Sample[] {
  const members = panels[0].participants.filter(({ name }) =>
    panels.every(({ participants }) => participants.some((other) => other.name === name)),
  );
  const full: Sample = { name: "full", members: members.filter(({ limit }) => limit === undefined) };
  const limits = members.flatMap(({ limit }) => limit ?? []);
  return limits.length === 0 ? [full] : [full, { name: "common", size: Math.min(...limits), members }];
}

export function observationsOf(panels: readonly Panel[], cohort: CohortName, { size }: Sample): Observation[] {
  return panels.flatMap((panel) => panel.cohorts[cohort].slice(0, size).map((specimen) => ({ specimen, panel })));
}

/** Baselines are set against the explainers, and no explainer against a baseline. */
export function caseOf({ specimen, panel }: Observation, explainer: string, { members }: Sample): Case {
  const trialsOf = (wanted: string): Trials =>
    panel.participants.find(({ name }) => name === wanted)?.trials.get(specimen.id) ?? {};
  const peers = members.filter(({ name, baseline }) => name !== explainer && !baseline);
  return { specimen, own: trialsOf(explainer), peers: peers.map(({ name }) => trialsOf(name)) };
}
