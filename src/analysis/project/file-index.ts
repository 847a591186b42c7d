import { LimitError } from "../../code/source/limits.js";
import { withNullDefault } from "../library/releasers.js";
import { type Kind, keyOf } from "./keys.js";
import { aliasedBy, type Dialect } from "./macros.js";
import { outlineOf } from "./outline.js";
import { baseNameOf, isHeader } from "./paths.js";
import { Source } from "./source.js";
import { Uses } from "./uses.js";

/** What other files need to know of one, over all arms of its `#if`s. Plain data. Lists are joined by line feeds. */
export interface FileIndex {
  readonly path: string;
  readonly dialect: Dialect;
  readonly keys: Float64Array;
  /** Changes with all that other files, or its other functions, see of it. */
  readonly outline: string;
  /** Each with its first quote or angle bracket. */
  readonly includes: string;
  /** `field name` for each name that is stored in a field. */
  readonly stored: string;
  /** `base derived` for each base of a class. */
  readonly bases: string;
}

function splitsWithinLimits(source: Source): ReturnType<Source["splitsOfAllArms"]> {
  try {
    return source.splitsOfAllArms();
  } catch (error) {
    // The file's own unit throws this again, when it is scanned.
    if (error instanceof LimitError) return [];
    throw error;
  }
}

/** A set would box each of them. */
function distinct(keys: readonly number[]): number[] {
  const sorted = new Float64Array(keys).sort();
  const kept: number[] = [];
  for (let at = 0; at < sorted.length; at++) if (at === 0 || sorted[at] !== sorted[at - 1]) kept.push(sorted[at]);
  return kept;
}

export function indexSource(source: Source): FileIndex {
  const { path, dialect, directives } = source;
  const keys: number[] = [];
  const add = (kind: Kind, name: string): void => void keys.push(keyOf(kind, name));
  const uses = new Uses(dialect);
  const bases = new Set<string>();
  for (const [name, definitions] of directives.definitions) {
    for (const { macro } of definitions) {
      add(macro ? "defined" : "undefined", name);
      if (macro) uses.readMacro(macro);
      if (macro && aliasedBy(macro)) add("aliased", macro.body[0]);
    }
  }
  for (const { run, split } of splitsWithinLimits(source)) {
    uses.readCode(run, split);
    for (const name of split.declared.keys()) add("declared", name);
    for (const name of split.initialised.keys()) add("initialised", name);
    for (const [name, pieces] of split.bodies) {
      add("declared", name);
      for (const { owners } of pieces.filter(({ isStatic }) => !isStatic)) {
        add("exported", name);
        if (dialect === "cpp") add("exported", `${owners.at(-1) ?? ""}::${name}`);
      }
    }
    for (const [base, derived] of split.bases) {
      add("derived", base);
      bases.add(`${base} ${derived}`);
    }
  }
  for (const name of uses.assigned) add("assigned", name);
  for (const field of uses.overwritten) add("overwritten", field);
  for (const pair of uses.stored) add("stored", pair.slice(0, pair.indexOf(" ")));
  const includes = new Set(directives.steps.flatMap((step) => ("spelling" in step ? step.spelling : [])));
  for (const spelling of includes) if (!isHeader(spelling)) add("included", baseNameOf(spelling.slice(1)));
  const calls = [...uses.conventions.values()].flatMap(({ callee, isTested, endsWithNull }) =>
    (endsWithNull ? [callee, withNullDefault(callee)] : [callee]).map((name) =>
      keyOf(isTested ? "tested" : "untested", name),
    ),
  );
  for (const { product, isReleased } of uses.products.values())
    calls.push(keyOf(isReleased ? "released" : "unreleased", product));
  return {
    path,
    dialect,
    keys: new Float64Array(distinct(keys).concat(calls)),
    outline: outlineOf(source),
    includes: [...includes].join("\n"),
    stored: [...uses.stored].join("\n"),
    bases: [...bases].join("\n"),
  };
}

export function indexFile(path: string, text: string): FileIndex {
  return indexSource(Source.detect(path, text));
}
