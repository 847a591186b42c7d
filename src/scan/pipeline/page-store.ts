import type { Store } from "../../analysis/results/archive.js";
import { Cache, cacheKey } from "../../base/cache.js";
import { buildStamps } from "../../base/stamps.js";
import type { Description } from "./description.js";

/** Keeps the results of C and C++ functions in the cache at `folder`, for as long as `mayWrite` holds. */
export function storeIn(
  folder: string | undefined,
  { libraryFiles }: Description,
  mayWrite: () => boolean,
): Store | undefined {
  const cache = folder === undefined ? undefined : Cache.open(folder);
  if (!cache) return undefined;
  const settings = cacheKey("function results", buildStamps().whole, JSON.stringify(libraryFiles));
  return {
    get: (key) => cache.get(cacheKey(settings, key)),
    set(key, page) {
      if (mayWrite()) cache.set(cacheKey(settings, key), page);
    },
    close: () => cache.close(),
  };
}
