import { userCacheFolder } from "../base/user-cache.js";

/** The user's own cache folder, or none after `--no-cache`. */
export function cacheFolder(enabled: boolean): string | undefined {
  return enabled ? userCacheFolder() : undefined;
}
