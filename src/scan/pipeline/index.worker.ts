import { serve } from "../../base/pool.js";
import { Libraries } from "../../facts/library.js";
import { indexText, textAt } from "./c-indexing.js";
import type { IndexContext } from "./index-cache.js";
import { indexFiles } from "./indexing.js";

let libraries: Libraries | undefined;

export default await serve<{ path: string }, IndexContext, object>(async (files, { family, root, libraryFiles }) => {
  const paths = files.map(({ path }) => path);
  if (family === "c") return paths.map((path) => indexText(path, textAt(root, path)));
  libraries ??= new Libraries(libraryFiles);
  return indexFiles(paths, root, libraries);
});
