import { cacheKey } from "../base/cache.js";
import { buildStamps } from "../base/stamps.js";
import type { Model, NetworkModel } from "../detectors/model.js";
import type { Language } from "../source/syntax.js";

/** Stands for all that a file's analysis depends on, apart from the file. Back ends round differently. */
export function scanKey(model: Model): string {
  const backend = (model as Partial<NetworkModel>).engine?.backend.name ?? "";
  return cacheKey("scan", buildStamps().whole, model.hash, backend);
}

/** The path is no part of it, so a copy or another checkout of a file is a hit. */
export function fileKey(scan: string, language: Language | "header", text: string): string {
  return cacheKey("file analysis", scan, language, text);
}
