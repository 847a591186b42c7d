import { UserError } from "../../base/errors.js";
import { buildGraph } from "../graph/build.js";
import type { FunctionGraph } from "../graph/types.js";
import { parseSource, type SkippedFunction } from "../source/parse.js";
import type { Language } from "../source/syntax.js";
import { nodeOrigins } from "./origins.js";
import { type CloneOptions, rewrite, type SiteCounts } from "./rewrite.js";

export type { CloneOptions, SiteCounts };

export interface ClonedFunction {
  readonly graph: FunctionGraph;
  /** The graph of the function as it was. */
  readonly original: FunctionGraph;
  /** For each node of `graph`, the id of the original's node that it came from, or -1 for junk. */
  readonly origins: Int32Array;
  readonly sites: Readonly<SiteCounts>;
}

export interface Clone extends ClonedFunction {
  readonly code: string;
}

export interface ClonedSource {
  readonly code: string;
  /** In source order. One that is partly parsed is as it was. */
  readonly functions: readonly ClonedFunction[];
  /** Functions past a limit, which are as they were too. */
  readonly skipped: readonly SkippedFunction[];
}

/** Rewrites every function in a file's text, keeping its behaviour. */
export async function cloneSource(
  text: string,
  language: Language | "header",
  options: CloneOptions,
): Promise<ClonedSource> {
  const parsed = await parseSource(text, language);
  const { draft, functions, sites } = await rewrite(text, parsed, options);
  return {
    code: draft.text,
    functions: functions.map((source, index) => {
      const [original, graph] = [buildGraph(parsed.functions[index]), buildGraph(source)];
      return { graph, original, origins: nodeOrigins(original, graph, draft), sites: sites[index] };
    }),
    skipped: parsed.skipped,
  };
}

/** Rewrites a function as data sets store it. Of several in the text, the graphs are those of the longest. */
export async function cloneFunction(
  code: string,
  language: Language | "header",
  options: CloneOptions,
): Promise<Clone> {
  const cloned = await cloneSource(code, language, options);
  const [longest] = cloned.functions.toSorted(
    (a, b) => b.original.source.tokens.length - a.original.source.tokens.length,
  );
  if (!longest) throw new UserError(cloned.skipped[0]?.reason ?? "no function was found");
  return { ...longest, code: cloned.code };
}
