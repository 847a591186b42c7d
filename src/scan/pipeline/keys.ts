import { cacheKey } from "../../base/cache.js";
import { buildStamps } from "../../base/stamps.js";
import type { Language } from "../../code/source/syntax.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { macrosOf } from "./description.js";
import { flagsByItself, type Plan } from "./plan.js";

/** Stands for all that a file's analysis depends on, apart from its project's files. Back ends round differently. */
export function scanKey({ model, explainer, floor, ranksAll, threshold, codebase }: Plan): string {
  const backend = (model as Partial<NetworkModel>).engine?.backend.name ?? "";
  const method = [
    explainer?.name,
    explainer?.stamp?.(model as NetworkModel),
    floor,
    ranksAll,
    threshold,
    flagsByItself(model),
  ];
  return cacheKey(
    "scan",
    buildStamps().whole,
    model.hash,
    backend,
    JSON.stringify([method, codebase?.description.libraryFiles, codebase && macrosOf(codebase.description.flags)]),
  );
}

/** `place` is the file's path in its project, if it is analysed in one. Another checkout of it is then a hit. */
export function fileKey(scan: string, language: Language | "header", text: string, place: string = ""): string {
  return cacheKey("file analysis", scan, language, place, text);
}

/** Leads to the `fileKey` of the version of a file that was analysed last. */
export function latestKey(scan: string, language: Language, place: string): string {
  return cacheKey("latest analysis", scan, language, place);
}
