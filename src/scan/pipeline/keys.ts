import { cacheKey } from "../../base/cache.js";
import { buildStamps } from "../../base/stamps.js";
import type { SourceKind } from "../../code/source/files.js";
import { flagsByItself } from "../../learning/detectors/flagging.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { macrosOf } from "./description.js";
import type { Plan } from "./plan.js";

/** Stands for all that a file's analysis depends on, apart from its project's files. Back ends round differently. */
export function scanKey({ model, explainer, floor, ranksAll, threshold, woken = [], codebase }: Plan): string {
  const backend = (model as Partial<NetworkModel>).engine?.backend.name ?? "";
  const { libraryFiles, threats, flags } = codebase?.description ?? {};
  const method = [
    explainer?.name,
    explainer?.stamp?.(model as NetworkModel),
    floor,
    ranksAll,
    threshold,
    woken,
    flagsByItself(model),
  ];
  return cacheKey(
    "scan",
    buildStamps().whole,
    model.hash,
    backend,
    JSON.stringify([method, libraryFiles, threats, flags && macrosOf(flags)]),
  );
}

/** `place` is the file's path in its project, if it is analysed in one. Another checkout of it is then a hit. */
export function fileKey(scan: string, language: SourceKind, text: string, place: string = ""): string {
  return cacheKey("file analysis", scan, language, place, text);
}
