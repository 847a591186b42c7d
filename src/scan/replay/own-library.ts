import { existsSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { LibraryFile } from "../../analysis/library/schema.js";
import type { Repository } from "../../base/git.js";
import { fileWithin } from "../files/json-file.js";
import { commonFolder } from "../files/root.js";
import { OWN_LIBRARY, readLibraries } from "../pipeline/description.js";

/** What the repository says of its libraries today, which holds for every fix. A bare clone says it at its HEAD. */
export async function ownLibraryOf(repository: Repository, path: string): Promise<LibraryFile[]> {
  const folder = commonFolder([path]);
  if (existsSync(join(folder, OWN_LIBRARY))) return readLibraries([fileWithin(folder, OWN_LIBRARY)]);
  const head = existsSync(join(folder, ".git")) ? undefined : await repository.resolve("HEAD");
  const entry = head && (await repository.tree(head)).find((each) => each.path === OWN_LIBRARY && each.kind === "file");
  if (!entry) return [];
  const [bytes] = await repository.blobs([entry.id]);
  return readLibraries([OWN_LIBRARY], () => legacyHookDecode(bytes, "utf-8"));
}
