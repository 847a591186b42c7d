import { tokensOf } from "../graph/code.js";
import type { FunctionGraph } from "../graph/types.js";
import type { Draft } from "./edits.js";

/** For each node of a clone's graph, the original's node that its tokens came from, or -1 for junk. */
export function nodeOrigins(original: FunctionGraph, clone: FunctionGraph, draft: Draft): Int32Array {
  const owners = new Map<number, number>();
  for (const node of original.nodes) for (const token of tokensOf(original, node)) owners.set(token.offset, node.id);
  return Int32Array.from(clone.nodes, (node) => {
    if (node.kind === "entry") return 0;
    if (node.kind === "exit") return original.nodes.length - 1;
    return owners.get(draft.origins[clone.source.tokens[node.spans[0].first].offset]) ?? -1;
  });
}
