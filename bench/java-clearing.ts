// Whether a scan finds a CVE, and whether its fix clears what was found.
import type { Finding } from "../src/scan/types.js";
import { findingsOf, isWithin, type Lines, type Scanned } from "./java-projects.js";

type Found = ReturnType<typeof findingsOf>[number];
type Identity = (found: Found) => string;

/** The findings of the CVE's weakness that have a step in a method that the fix changed. */
export function hitsIn(vulnerable: Scanned, cwe: string, methods: readonly Lines[]): Found[] {
  return findingsOf(vulnerable, cwe).filter(({ steps }) =>
    steps.some((step) => methods.some((each) => isWithin(step, each))),
  );
}

function endsOf({ rule, steps }: Finding): string {
  return JSON.stringify([rule, steps[0]?.message, steps.at(-1)?.message]);
}

/** From the surest sign that two findings are one to the loosest. None holds a line. */
const IDENTITIES: readonly Identity[] = [
  (found) => `${found.owner.path} ${found.owner.name} ${found.steps.at(-1)?.path} ${endsOf(found)}`,
  (found) => `${found.owner.path} ${found.owner.name}`,
  (found) => `${found.owner.path} ${endsOf(found)}`,
  endsOf,
];

/**
 * The findings at the fix that may be a hit still. Each other finding from before the fix accounts for one, and all
 * that remain count, so a flaw that is renamed, moved or reworded is not taken for cleared.
 */
export function leftIn(fixed: Scanned, vulnerable: Scanned, cwe: string, methods: readonly Lines[]): Found[] {
  const hits = hitsIn(vulnerable, cwe, methods);
  let others = findingsOf(vulnerable, cwe).filter((each) => !hits.some(({ steps }) => steps === each.steps));
  const left = findingsOf(fixed, cwe);
  const [exactly] = IDENTITIES;
  // What looks just like a hit is accounted for only by another finding that looked so too.
  const isFree = (found: Found, identityOf: Identity): boolean =>
    identityOf === exactly || !hits.some((hit) => exactly(hit) === exactly(found));
  for (const identityOf of IDENTITIES) {
    others = others.filter((other) => {
      const at = left.findIndex((each) => identityOf(each) === identityOf(other) && isFree(each, identityOf));
      if (at >= 0) left.splice(at, 1);
      return at < 0;
    });
  }
  return left;
}
