import { digestOf } from "../../base/digest.js";
import { shareOf } from "../../base/shard.js";
import { BASELINES } from "../../learning/explainers/registry.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { type Cohorts, variantsNeeded } from "./cohorts.js";
import type { Participant } from "./panel.js";
import { keyFor } from "./prepare.js";
import { limitOf } from "./presets.js";
import type { StudyRun } from "./run.js";
import type { DetectorFiles, Request } from "./tasks.js";
import type { StudiedFunction } from "./test-split.js";
import type { Trial, Trials } from "./trial.js";
import { DEFAULT_K, type Variant } from "./variants.js";

/** A detector that runs here, with the functions that it is studied on. */
export interface Assignment {
  readonly equipment: DetectorFiles;
  readonly cohorts: Cohorts;
}

interface Question extends Request {
  readonly specimen: StudiedFunction;
  /** Where the journal keeps a variant's trial or, with none named, all of them in one entry. */
  key(variant?: Variant): string;
}

/** Their noise came from the graph's shape when a function's trials were one entry, so such entries are not used. */
const NOISY_EXPLAINERS = ["gnnexplainer", "pgexplainer", "subgraphx", "random", "slice"];

function questionsOf({ roster, settings }: StudyRun, { equipment, cohorts }: Assignment): Question[] {
  return roster.explainers.flatMap((explainer) => {
    const own = roster.ownExplainers.find(({ name }) => name === explainer);
    const edition = own && digestOf([own.version, String(own.explain), String(own.explainMany)]);
    return [...variantsNeeded(cohorts, limitOf(explainer, settings))].map(([specimen, variants]) => {
      const work = [equipment.detector, explainer, specimen.id, edition];
      const key = (variant?: Variant): string => keyFor(equipment, JSON.stringify(variant ? [...work, variant] : work));
      return { key, explainer, specimen, variants: [...variants] };
    });
  });
}

/** An entry for all variants has only their top 20% and no scores, which serves for all but the function itself. */
function storedTrial({ journal, k }: StudyRun, { key, explainer }: Question, variant: Variant): Trial | undefined {
  const isTopEnough = variant !== "base" && k <= DEFAULT_K && !NOISY_EXPLAINERS.includes(explainer);
  return journal.get<Trial>(key(variant)) ?? (isTopEnough ? journal.get<Trials>(key())?.[variant] : undefined);
}

/** Makes the explanations that the journal lacks or, in a shard, this shard's part of them. */
export async function explainAll(run: StudyRun, assignments: readonly Assignment[]): Promise<void> {
  const { options, roster, journal, runTasks } = run;
  const isOwn = ({ explainer }: Request): boolean => roster.ownExplainers.some(({ name }) => name === explainer);
  const byFunction = assignments.flatMap((assignment) =>
    [...groupBy(questionsOf(run, assignment), ({ specimen }) => specimen)].map(([specimen, questions]) => ({
      task: { kind: "explain", ...assignment.equipment, specimen } as const,
      questions,
    })),
  );
  const tasks = shareOf(byFunction, options.shard).flatMap(({ task, questions }) => {
    const open = questions.flatMap((question) => {
      const variants = question.variants.filter((variant) => !storedTrial(run, question, variant));
      return variants.length > 0 ? { explainer: question.explainer, variants, keys: variants.map(question.key) } : [];
    });
    return [...groupBy(open, isOwn).values()].map((requests) => ({ ...task, requests }));
  });
  await runTasks("explaining functions", tasks, ({ requests }, outcome) => {
    for (const [at, { variants, keys }] of requests.entries()) {
      for (const [place, key] of keys.entries()) journal.put(key, (outcome as Trials[])[at][variants[place]]);
    }
  });
}

/** Call once `explainAll` has made them all. */
export function participantsOf(run: StudyRun, assignment: Assignment): Participant[] {
  const questions = groupBy(questionsOf(run, assignment), ({ explainer }) => explainer);
  const trialsOf = (question: Question): Trials =>
    Object.fromEntries(question.variants.map((variant) => [variant, storedTrial(run, question, variant)]));
  return run.roster.explainers.map((name) => ({
    name,
    baseline: BASELINES.includes(name) || run.roster.ownExplainers.some((own) => own.name === name && own.baseline),
    limit: limitOf(name, run.settings),
    trials: new Map(questions.get(name)?.map((question) => [question.specimen.id, trialsOf(question)])),
  }));
}
