import { serve } from "../../base/pool.js";
import { indexText, textAt } from "./c-indexing.js";
import type { IndexContext } from "./index-cache.js";
import { javaEntryOf } from "./java-project.js";

export default await serve<{ path: string }, IndexContext, object>(async (files, { family, root }) =>
  files.map(({ path }) => (family === "c" ? indexText : javaEntryOf)(path, textAt(root, path))),
);
