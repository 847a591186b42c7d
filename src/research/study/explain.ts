import { digestOf } from "../../base/digest.js";
import { shareOf } from "../../base/shard.js";
import { BASELINES } from "../../learning/explainers/registry.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { type Cohorts, variantsNeeded } from "./cohorts.js";
import { keyFor } from "./prepare.js";
import { limitOf } from "./presets.js";
import type { StudyRun } from "./run.js";
import type { Participant } from "./series.js";
import type { DetectorFiles, Request } from "./tasks.js";
import type { StudiedFunction } from "./test-split.js";
import type { Trials } from "./trial.js";

/** A detector that runs here, with the functions that it is studied on. */
export interface Assignment {
  readonly equipment: DetectorFiles;
  readonly cohorts: Cohorts;
}

interface Question extends Request {
  readonly specimen: StudiedFunction;
}

function questionsOf({ roster, settings }: StudyRun, { equipment, cohorts }: Assignment): Question[] {
  return roster.explainers.flatMap((explainer) => {
    const own = roster.ownExplainers.find(({ name }) => name === explainer);
    const edition = own && digestOf([own.version, String(own.explain), String(own.explainMany)]);
    return [...variantsNeeded(cohorts, limitOf(explainer, settings))].map(([specimen, variants]) => {
      const key = keyFor(equipment, JSON.stringify([equipment.detector, explainer, specimen.id, edition]));
      return { key, explainer, specimen, variants: [...variants] };
    });
  });
}

/** Makes the explanations that the journal lacks or, in a shard, this shard's part of them. */
export async function explainAll(run: StudyRun, assignments: readonly Assignment[]): Promise<void> {
  const { options, roster, journal, runTasks } = run;
  const isOwn = ({ explainer }: Question): boolean => roster.ownExplainers.some(({ name }) => name === explainer);
  const byFunction = assignments.flatMap((assignment) =>
    [...groupBy(questionsOf(run, assignment), ({ specimen }) => specimen)].map(([specimen, questions]) => ({
      task: { kind: "explain", ...assignment.equipment, specimen } as const,
      questions,
    })),
  );
  const tasks = shareOf(byFunction, options.shard).flatMap(({ task, questions }) => {
    const open = questions.filter(({ key }) => !journal.has(key));
    return [...groupBy(open, isOwn).values()].map((requests) => ({ ...task, requests }));
  });
  await runTasks("explaining functions", tasks, ({ requests }, outcome) => {
    for (const [at, { key }] of requests.entries()) journal.put(key, (outcome as Trials[])[at]);
  });
}

/** Call once `explainAll` has made them all. */
export function participantsOf(run: StudyRun, assignment: Assignment): Participant[] {
  const questions = groupBy(questionsOf(run, assignment), ({ explainer }) => explainer);
  return run.roster.explainers.map((name) => ({
    name,
    baseline: BASELINES.includes(name),
    limit: limitOf(name, run.settings),
    trials: new Map(questions.get(name)?.map(({ key, specimen }) => [specimen.id, run.journal.get(key) as Trials])),
  }));
}
