import { isFlagged } from "../../learning/metrics/scored.js";
import { flaggedIn, type Screening } from "./cohorts.js";
import { keyFor } from "./prepare.js";
import type { StudyRun } from "./run.js";
import type { DetectorFiles, Scores } from "./tasks.js";
import type { TestFunction, TestSplit } from "./test-split.js";

/** Functions in one task. Cloning takes several times as long as scoring. */
const CHUNKS = { score: 128, clone: 16 } as const;

interface Errand {
  readonly equipment: DetectorFiles;
  readonly functions: readonly TestFunction[];
}

/** What each detector makes of the test split, from the journal where it is there. */
export async function screenAll(
  run: StudyRun,
  detectors: readonly DetectorFiles[],
  { functions, specimens }: TestSplit,
): Promise<Screening[]> {
  const { journal, settings } = run;
  const keyOf = (equipment: DetectorFiles): string => keyFor(equipment, `screening of ${equipment.detector}`);
  const open = detectors.filter((equipment) => !journal.has(keyOf(equipment)));
  const scores = await scoresOf(
    run,
    "score",
    open.map((equipment) => ({ equipment, functions })),
  );
  const states = open.map((equipment, at) => {
    const [base, twin] = [0, 1].map((side) => functions.map(({ id }, one) => [id, scores[at][one][side]] as const));
    const detected = flaggedIn(base, settings.threshold);
    const waiting = specimens.filter(({ id }) => detected.has(id));
    return { equipment, base, twin, waiting, clones: [] as [string, number | null][], found: 0 };
  });

  // Detected specimens are cloned in their order until enough are detected in every clone.
  const wanted = settings.functions ?? Number.POSITIVE_INFINITY;
  for (let busy = states; busy.length > 0; busy = busy.filter((one) => one.waiting.length > 0 && one.found < wanted)) {
    const waves = busy.map(({ equipment, waiting, clones, found }) => {
      const likelyEnough = Math.ceil(((wanted - found) * (clones.length + 1)) / (found + 1));
      return { equipment, functions: waiting.splice(0, likelyEnough) };
    });
    for (const [at, wave] of (await scoresOf(run, "clone", waves)).entries()) {
      const state = busy[at];
      for (const [place, own] of wave.entries()) {
        if (state.found === wanted) break;
        const lowest = own.length > 0 ? Math.min(...own) : null;
        state.clones.push([waves[at].functions[place].id, lowest]);
        if (lowest !== null && isFlagged(lowest, settings.threshold)) state.found++;
      }
    }
  }
  for (const { equipment, base, twin, clones } of states) journal.put(keyOf(equipment), { base, twin, clones });
  return detectors.map((equipment) => journal.get(keyOf(equipment)) as Screening);
}

/** Each errand's scores. They are made in chunks, so that one detector can keep every thread busy. */
async function scoresOf(
  { runTasks }: StudyRun,
  kind: "score" | "clone",
  errands: readonly Errand[],
): Promise<Scores[]> {
  const size = CHUNKS[kind];
  const tasks = errands.flatMap(({ equipment, functions }, errand) =>
    Array.from({ length: Math.ceil(functions.length / size) }, (_, chunk) => {
      return { kind, ...equipment, errand, chunk, functions: functions.slice(chunk * size, (chunk + 1) * size) };
    }),
  );
  const chunks = errands.map((): Scores[] => []);
  await runTasks(kind === "score" ? "scoring the test split" : "scoring clones", tasks, ({ errand, chunk }, scores) => {
    chunks[errand][chunk] = scores as Scores;
  });
  return chunks.map((own) => own.flat());
}
