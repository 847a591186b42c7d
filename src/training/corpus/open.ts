import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { releaseGraphs } from "../../base/cache.js";
import { defaultThreads } from "../../base/pool.js";
import { openDataset } from "../../data/dataset.js";
import type { Split } from "../../data/rows.js";
import { Corpus } from "./corpus.js";
import type { EncoderChoice } from "./encoding.js";
import { prepareFile } from "./prepare.js";

export interface CorpusOptions {
  /** A folder in which to keep graphs for the next run. Without one, nothing is kept. */
  readonly cache?: string;
  /** The most threads to use. */
  readonly jobs?: number;
  /** Called as graphs are built, with the number of rows done so far. */
  readonly onRows?: (done: number) => void;
}

/** Runs `work` on some splits' functions in one encoder's form. It is also given each data set's hash. */
export async function withCorpus<Result>(
  paths: readonly string[],
  splits: readonly Split[],
  choice: EncoderChoice,
  { cache, jobs = defaultThreads(), onRows }: CorpusOptions,
  work: (corpus: Corpus, hashes: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const datasets = await Promise.all(paths.map(openDataset));
  const folder = cache === undefined ? await mkdtemp(join(tmpdir(), "vulnlens-")) : join(cache, "graphs");
  let corpus: Corpus | undefined;
  const files: string[] = [];
  try {
    let rows = 0;
    const options = { folder, threads: jobs, onRow: () => onRows?.(++rows) };
    for (const dataset of datasets) {
      for (const split of splits) files.push(await prepareFile(dataset, split, choice, options));
    }
    corpus = new Corpus(files);
    return await work(
      corpus,
      datasets.map(({ hash }) => hash),
    );
  } finally {
    corpus?.close();
    if (cache === undefined) await rm(folder, { recursive: true, force: true });
    else releaseGraphs(cache, files);
  }
}
