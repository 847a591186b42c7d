import { homedir } from "node:os";
import { join } from "node:path";

export function userCacheFolder(): string {
  const { VULNLENS_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return VULNLENS_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "vulnlens");
}
