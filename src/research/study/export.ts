import { checkWritable } from "../../base/atomic.js";
import { digestOf } from "../../base/digest.js";
import { checkOptions, optionsOf, TEXT } from "../../base/options.js";
import { type Dataset, openDataset } from "../../data/dataset.js";
import { checkApart } from "../export/export.js";
import { recordsOfRow } from "../export/records.js";
import type { GraphRecord } from "../export/writer.js";
import { type ExportSummary, writeGraphs } from "../export/writer.js";
import { SAMPLE_OPTIONS, type SampleOptions, settingsFrom } from "./options.js";
import { inSeededOrder, readTestSplit } from "./test-split.js";
import { CLONE_VARIANTS, type Variant } from "./variants.js";
import { clonesOf } from "./versions.js";

export interface StudyExportOptions extends SampleOptions {
  /** The file to write. */
  readonly output: string;
}

/** Names what an export's graphs depend on, so that explanations of other graphs can be refused. */
export function stampOf(dataset: Dataset, seed: number): string {
  return digestOf([dataset.hash, seed]);
}

/** The id under which a variant's graph is exported. */
export function exportedId(id: string, variant: Variant): string {
  return CLONE_VARIANTS.includes(variant) ? `${id}:${variant}` : id;
}

/** Writes every function of the three splits as `data export` does, and each specimen's clones after it. */
export async function exportStudy(data: string, options: StudyExportOptions): Promise<ExportSummary> {
  checkOptions("exportStudy", optionsOf<StudyExportOptions>({ ...SAMPLE_OPTIONS, output: TEXT }, ["output"]), options);
  const settings = settingsFrom(options);
  const { output, sampleSeed: seed = settings.seed, onProgress } = options;
  const dataset = await openDataset(data);
  checkApart(output, data);
  checkWritable(output);
  const study = stampOf(dataset, seed);
  const split = await readTestSplit(dataset, settings, (done) => {
    onProgress?.({ stage: "reading test rows", done });
  });
  const specimens = inSeededOrder(split.specimens, seed);
  const places = new Map(specimens.map(({ id }, place) => [id, place]));

  async function* records(): AsyncGenerator<GraphRecord> {
    let done = 0;
    for await (const row of dataset.rows()) {
      for (const record of row.split ? await recordsOfRow(row) : []) {
        const order = places.get(record.id);
        yield { ...record, facts: { ...record.facts, study, order } };
        const clones = order === undefined ? [] : await clonesOf(specimens[order], seed);
        for (const [at, { code, graph, origins = [] }] of clones.entries()) {
          const facts = { group: row.group, study, order, cloneOf: record.id, origins: [...origins] };
          yield { id: exportedId(record.id, CLONE_VARIANTS[at]), label: 1, split: "test", code, graph, facts };
        }
      }
      onProgress?.({ stage: "exporting rows", done: ++done });
    }
  }
  return writeGraphs(records(), output);
}
