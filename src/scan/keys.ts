import { cacheKey } from "../base/cache.js";
import { buildStamps } from "../base/stamps.js";
import type { NetworkModel } from "../detectors/model.js";
import type { Language } from "../source/syntax.js";
import type { Plan } from "./plan.js";

/** Stands for all that a file's analysis depends on, apart from the file. Back ends round differently. */
export function scanKey({ model, explainer, floor }: Plan): string {
  const backend = (model as Partial<NetworkModel>).engine?.backend.name ?? "";
  return cacheKey("scan", buildStamps().whole, model.hash, backend, explainer?.name ?? "", String(floor));
}

/** The path is no part of it, so a copy or another checkout of a file is a hit. */
export function fileKey(scan: string, language: Language | "header", text: string): string {
  return cacheKey("file analysis", scan, language, text);
}
