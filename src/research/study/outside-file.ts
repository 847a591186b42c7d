import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { readLines } from "../../base/lines.js";
import { NAME, NAME_RULE } from "./names.js";
import { byRole, MODEL_ROLES, type ModelRole } from "./variants.js";

const FORMAT = "vulnlens-explanations";
const VERSION = 1;

const name = z.string().regex(NAME, NAME_RULE);
const share = z.number().refine((value) => value >= 0 && value <= 1, {
  error: ({ input }) => `${input} is not from 0 to 1; put a logit through a sigmoid`,
});
const headerSchema = z.object({ format: z.literal(FORMAT), schemaVersion: z.int().positive(), study: z.string() });
const lineSchema = z.object({
  detector: name,
  model: z.enum(MODEL_ROLES).nullish(),
  id: z.union([z.string(), z.int().transform(String)]),
  run: z.int().positive().nullish(),
  score: share.nullish(),
  explainer: name.nullish(),
  scores: z.array(z.number()).nullish(),
  edgeMask: z.array(share).nullish(),
  milliseconds: z.number().nonnegative().nullish(),
});

export interface OutsideExplanation {
  /** The file and line, for messages. */
  readonly place: string;
  /** By node, or by edge. Both are absent for no explanation. */
  readonly scores?: readonly number[];
  readonly edgeMask?: readonly number[];
  readonly milliseconds?: number;
}

/** Something for each model, by exported id. */
export type ByModel<Value> = Readonly<Record<ModelRole, Map<string, Value>>>;

/** What files say about one detector in one run. */
export interface OutsideWork {
  readonly scores: ByModel<number>;
  readonly explainers: Map<string, ByModel<OutsideExplanation>>;
}

/** Each detector's work in each run. */
export type OutsideFiles = ReadonlyMap<string, readonly OutsideWork[]>;

function byModel<Value>(): ByModel<Value> {
  return byRole(() => new Map());
}

/** Reads files of scores and explanations that were made from the export with this stamp. */
export async function readOutsideWork(files: readonly string[], stamp: string, runs: number): Promise<OutsideFiles> {
  const detectors = new Map<string, OutsideWork[]>();
  for (const file of files) {
    let lines = 0;
    for await (const { number, text } of readLines(file)) {
      const place = `${file}:${number}`;
      const stored = parsed(text, place);
      // Files that were joined end to end have several headers.
      if (lines++ === 0 || "format" in stored) checkHeader(stored, place, stamp);
      else add(detectors, stored, place, runs);
    }
    if (lines < 2) throw new UserError(`${file} holds no scores or explanations`);
  }
  for (const [detector, works] of detectors) {
    const explainers = [...new Set(works.flatMap((work) => [...work.explainers.keys()]))];
    for (const [at, work] of works.entries()) {
      const isEmpty = work.scores.base.size + work.explainers.size === 0;
      const lacking = isEmpty ? "any line" : explainers.find((explainer) => !work.explainers.has(explainer));
      if (lacking && runs > 1)
        throw new UserError(`the explanations lack ${lacking} on ${detector} with "run": ${at + 1}`);
    }
  }
  return detectors;
}

function parsed(text: string, place: string): object {
  try {
    return Object(JSON.parse(text));
  } catch {
    const hint = /[:,[] ?-?(NaN|Infinity)\b/.test(text)
      ? "a score must be a finite number"
      : "each line is one JSON object";
    throw new UserError(`${place}: not valid JSON; ${hint}`);
  }
}

function checkHeader(stored: object, place: string, stamp: string): void {
  const header = headerSchema.safeParse(stored).data;
  if (!header) {
    throw new UserError(`${place}: expected the header {"format":"${FORMAT}","schemaVersion":${VERSION},"study":…}`);
  }
  if (header.schemaVersion > VERSION) {
    throw new UserError(
      `${place}: the format version is ${header.schemaVersion}, and this vulnlens reads up to ${VERSION}; upgrade vulnlens`,
    );
  }
  if (header.study !== stamp) throw new UserError(`${place}: it was made from an export of other data or another seed`);
}

function add(detectors: Map<string, OutsideWork[]>, stored: object, place: string, runs: number): void {
  const { data, error } = lineSchema.safeParse(stored);
  if (!data) throw new UserError(`${place}: "${error.issues[0].path.join(".")}": ${error.issues[0].message}`);
  const { detector, id, score, explainer, scores, edgeMask, milliseconds } = data;
  const model = data.model ?? "base";
  if (explainer ? scores === undefined && edgeMask === undefined : score == null || scores || edgeMask) {
    throw new UserError(`${place}: a line has a "score", or an "explainer" with its "scores" or "edgeMask", or both`);
  }
  if (scores && edgeMask) throw new UserError(`${place}: an explanation has "scores" or an "edgeMask", not both`);
  const works =
    detectors.get(detector) ??
    Array.from({ length: runs }, (): OutsideWork => ({ scores: byModel(), explainers: new Map() }));
  detectors.set(detector, works);
  const work = works[(data.run ?? 1) - 1];
  if (!work) throw new UserError(`${place}: it is of run ${data.run}, and the study has ${runs}; give more seeds`);
  if (score != null) {
    const earlier = work.scores[model].get(id) ?? score;
    if (earlier !== score) throw new UserError(`${place}: ${id} already has the score ${earlier} from this model`);
    work.scores[model].set(id, score);
  }
  if (!explainer) return;
  const explanations = work.explainers.get(explainer) ?? byModel();
  work.explainers.set(explainer, explanations);
  const earlier = explanations[model].get(id);
  if (earlier) throw new UserError(`${place}: ${explainer} already explained ${id} on this model at ${earlier.place}`);
  explanations[model].set(id, {
    place,
    scores: scores ?? undefined,
    edgeMask: edgeMask ?? undefined,
    milliseconds: milliseconds ?? undefined,
  });
}
