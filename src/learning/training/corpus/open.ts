import { tmpdir } from "node:os";
import { join } from "node:path";
import { releaseGraphs } from "../../../base/cache.js";
import { defaultThreads } from "../../../base/pool.js";
import { withTemporary } from "../../../base/temporary.js";
import { openDataset } from "../../../data/dataset.js";
import type { Split } from "../../../data/rows.js";
import { ownDetector } from "../../detectors/registry.js";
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
  given: CorpusOptions,
  work: (corpus: Corpus, hashes: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const { cache, jobs = defaultThreads() } = ownDetector(choice.detector) ? { cache: undefined, jobs: 1 } : given;
  const datasets = await Promise.all(paths.map(openDataset));
  const files: string[] = [];
  async function workIn(folder: string): Promise<Result> {
    let rows = 0;
    const options = { folder, threads: jobs, onRow: () => given.onRows?.(++rows) };
    for (const dataset of datasets) {
      for (const split of splits) files.push(await prepareFile(dataset, split, choice, options));
    }
    const corpus = new Corpus(files);
    const hashes = datasets.map(({ hash }) => hash);
    try {
      return await work(corpus, hashes);
    } finally {
      corpus.close();
    }
  }
  if (cache === undefined) return withTemporary(join(tmpdir(), "graphs-"), workIn);
  return workIn(join(cache, "graphs")).finally(() => releaseGraphs(cache, files));
}
