import { serve } from "../../base/pool.js";
import { Libraries } from "../../facts/library.js";
import { type IndexContext, indexFiles } from "./indexing.js";

let libraries: Libraries | undefined;

export default await serve(async (files: readonly { path: string }[], { root, libraryFiles }: IndexContext) => {
  libraries ??= new Libraries(libraryFiles);
  return indexFiles(
    files.map(({ path }) => path),
    root,
    libraries,
  );
});
