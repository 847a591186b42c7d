import { existsSync } from "node:fs";
import { join } from "node:path";

/** Where a folder has the clone of `owner/name`. */
export function cloneOf(folder: string, repo: string): string | undefined {
  const flat = repo.replace("/", "+");
  return [join(flat, "repo"), flat, repo, repo.replace(/.*\//, "")].map((name) => join(folder, name)).find(existsSync);
}
