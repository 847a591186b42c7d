import { homedir } from "node:os";
import { join } from "node:path";

/** The user's own cache folder, or none after `--no-cache`. */
export function cacheFolder(enabled: boolean): string | undefined {
  if (!enabled) return undefined;
  const { VULNLENS_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return VULNLENS_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "vulnlens");
}
