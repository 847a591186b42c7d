/** Paths and URLs, which are the text that they are made of. */
import { ABSOLUTE, BACKWARD_DOTS, CLIMBING, DOTS, lacking, SLASH } from "../characters.js";
import { BY_SLASHES, changed, NORMALISED, VOUCHED, withFacts } from "../labels.js";
import { textOf, whole } from "../memory.js";
import { UNSEEN_PATH } from "../texts.js";
import { mapLabels, NO_PROOFS, proofsOf, testValue, textValue, UNKNOWN, type Value } from "../values.js";
import type { Model, Modelled } from "./model.js";
import { concatenation } from "./strings.js";

function joinedBy({ state, place }: Modelled, separator: string, parts: readonly Value[]): Value {
  const joined = concatenation(
    state,
    parts.flatMap((part, at) => (at === 0 ? part : [textValue(separator), part])),
  );
  return { ...joined, places: [place] };
}

/** The second replaces the first if it is absolute. */
function resolved(modelled: Modelled): Value {
  const [base, name = UNKNOWN] = modelled.given;
  if (textOf(modelled.state, base) === "/") return joinedBy(modelled, "", [base, name]);
  const joined = joinedBy(modelled, "/", [base, { ...UNKNOWN, text: textOf(modelled.state, name) }]);
  const own = whole(modelled.state, name).flatMap((label) => {
    const below = changed(label, { before: `${UNSEEN_PATH}/${label.before}` });
    if (label.before !== "" || label.lacks & ABSOLUTE) return below;
    // A library's parameter counts only below a folder, so that way must not be lost in the other.
    const mayBeLibrary = modelled.run.world.isHostile("library") && (!label.kind || label.kind === "library");
    return mayBeLibrary ? [label, below] : label;
  });
  return { ...joined, labels: [...joined.labels, ...own] };
}

function asPath({ state, given: [path = UNKNOWN], place }: Modelled, cleared: number): Value {
  const labels = whole(state, path).map((label) => withFacts(label, { lacks: 0, cleared }));
  return { places: [place], labels, text: UNSEEN_PATH };
}

export const LOCATIONS: Readonly<Record<string, Model>> = {
  joinPath: (modelled) => joinedBy(modelled, "/", modelled.given),
  pathIn: (modelled) => joinedBy(modelled, "/", modelled.given.slice(1)),
  /** It throws if a later part leaves the first, by a test that in some versions lets a namesake beside it pass. */
  pathInside: (modelled) => {
    const facts = { lacks: 0, cleared: VOUCHED };
    const parts = modelled.given.map((part, at) =>
      at === 0 ? part : { places: [], labels: whole(modelled.state, part).map((label) => withFacts(label, facts)) },
    );
    return joinedBy(modelled, "/", parts);
  },
  resolvePath: resolved,
  /** A folder that is inside another has its files there too. */
  parent: (modelled) => {
    const path = asPath(modelled, 0);
    // A path with no parent is one name.
    const alone = path.labels.filter(({ before }) => before === "");
    return { ...path, test: testValue(NO_PROOFS, proofsOf(alone, { lacks: lacking(SLASH), cleared: 0 })).test };
  },
  /** Nothing climbs above the root, so a name that stands right under it keeps no `..`. */
  normalisePath: (modelled) =>
    mapLabels(asPath(modelled, NORMALISED), (label) =>
      /^\/+$/.test(label.before) ? changed(label, { before: "", lacks: (label.lacks | DOTS) & ~ABSOLUTE }) : label,
    ),
  /** It gives null for a path that leaves its folder. */
  withoutDots: (modelled) => {
    const path = asPath(modelled, NORMALISED);
    const alone = path.labels.filter(({ before }) => before === "");
    return {
      ...mapLabels(path, (label) => withFacts(label, { lacks: label.before === "" ? DOTS : 0, cleared: 0 })),
      text: undefined,
      test: testValue(proofsOf(alone, { lacks: DOTS, cleared: 0 })).test,
    };
  },
  /** As a URL's are, so a backslash is no separator to it. */
  withoutDotSegments: ({ state, given: [path = UNKNOWN] }) => ({
    places: [],
    labels: whole(state, path).map((label) => withFacts(label, { lacks: CLIMBING, cleared: BY_SLASHES })),
  }),
  /** What the lowering calls for a test of `File.separatorChar`. A backslash separates nothing there. */
  isOnUnix: ({ state }) => {
    const labels = state.variables.flatMap((value) => value?.labels ?? []);
    return testValue(proofsOf(labels, { lacks: BACKWARD_DOTS, cleared: 0 }));
  },
  absolutePath: (modelled) => asPath(modelled, 0),
  relativise: (modelled) =>
    mapLabels(asPath({ ...modelled, given: modelled.given.slice(1) }, NORMALISED), (label) =>
      withFacts(label, { lacks: ABSOLUTE, cleared: 0 }),
    ),
  /** Of one text; of a base and what may replace it; or of a scheme, a host and the rest. */
  url: (modelled) => {
    const { state, given, place } = modelled;
    if (given.length === 2) return resolved(modelled);
    if (given.length < 2) return joinedBy(modelled, "", given);
    const [scheme, ...rest] = given;
    const hosts = rest.length > 4 ? 2 : 1;
    const parts = [scheme, textValue("://"), ...rest.slice(0, hosts), textValue("/"), ...rest.slice(hosts)];
    return { ...concatenation(state, parts), places: [place] };
  },
};
