import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ArtifactLocation } from "sarif";
import { attempt } from "../../base/cache-sweep.js";
import { fromFolder, holds, repositoryOf } from "../../scan/files/root.js";

export const SOURCE_ROOT: string = "%SRCROOT%";

/** Turns paths from `folder` into addresses from its repository's root, which is where code scanning looks for them. */
export function artifactLocator(folder: string): (path: string) => ArtifactLocation {
  const start = realpathSync.native(folder);
  const root = repositoryOf(start) ?? start;
  return (path) => {
    const named = resolve(start, path);
    const real = attempt(() => realpathSync.native(named)) ?? named;
    const inside = [real, named].find((place) => holds(root, place));
    if (inside === undefined) return { uri: pathToFileURL(real).href };
    // Half of a surrogate pair cannot be encoded, and a trip through bytes replaces it.
    const segments = Buffer.from(fromFolder(root, inside) || ".")
      .toString()
      .split("/");
    return { uri: segments.map(encodeURIComponent).join("/"), uriBaseId: SOURCE_ROOT };
  };
}
