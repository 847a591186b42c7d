import { UserError } from "../../base/errors.js";
import type { SourceFunction } from "./syntax.js";

const MAX_LISTED_NAMES = 40;

/** A file's functions of one name, which may be qualified, or all of them. There is at least one. */
export function functionsNamed(
  path: string,
  functions: readonly SourceFunction[],
  wanted?: string,
): readonly SourceFunction[] {
  if (functions.length === 0) throw new UserError(`${path} has no functions`);
  if (wanted === undefined) return functions;
  const found = functions.filter(({ name, owners }) =>
    ["::", "."].some((separator) => ["", ...owners, name].join(separator).endsWith(separator + wanted)),
  );
  if (found.length > 0) return found;
  const names = [...new Set(functions.map(({ name }) => name))];
  const more = names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : "";
  throw new UserError(
    `${path} has no function ${wanted}; it has ${names.slice(0, MAX_LISTED_NAMES).join(", ")}${more}`,
  );
}
