import type { Configuration } from "./configuration.js";
import type { Macro } from "./macros.js";
import { isHeader } from "./paths.js";

/** One with a value is mostly the file's own, such as its log prefix, and would make it read every header anew. */
function isSwitch({ name, parameters, body }: Macro): boolean {
  return !parameters && !name.startsWith("_") && (body.length === 0 || body.join() === "1");
}

/**
 * What a source file defines for the headers below to test, as `#define QUEUE_PRIVATE` opens a part of `queue.h`. A
 * header's arms are chosen whichever file includes it, so these must join the file's configuration.
 */
export function switchesOf(configuration: Configuration, file: number): [string, Macro][] {
  const { source, inputs, includes } = configuration.evaluationOf(file);
  if (isHeader(source.path)) return [];
  const lastInclude = includes.findLast(({ included }) => included)?.place ?? -1;
  return [...source.directives.definitions].flatMap(([name, [{ macro, parent, place }, other]]): [string, Macro][] => {
    const isSet = macro && !parent && !other && place < lastInclude && isSwitch(macro);
    return isSet && configuration.build.names.isIn(name, inputs) ? [[name, macro]] : [];
  });
}
