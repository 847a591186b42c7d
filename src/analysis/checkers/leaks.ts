import type { Invocation } from "../engine/calls.js";
import type { Checker, Event, Hooks, Outcome, Rule } from "../engine/checker.js";
import { entrustedTo } from "../engine/collections.js";
import { isMain } from "../engine/once.js";
import { failureTest, isFailedPrecondition } from "../engine/outcomes.js";
import { reachedFrom, reachedFromOutside } from "../engine/ownership.js";
import { canBe, isTelling, knownValueOf, overlaps, valuesOf } from "../engine/ranges.js";
import { type Report, scoreOf } from "../engine/report.js";
import type { Run } from "../engine/run.js";
import type { Loan, Range, Resource, State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import { type Note, type Trail, trailUntil } from "../engine/witness.js";
import type { Site } from "../ir/instructions.js";
import { append } from "../project/memo.js";
import { hasTurned, isArgument, isFailedTest } from "./guesses.js";
import {
  hasFailedToResize,
  hasMissedReleases,
  hasPassedOwnershipTest,
  isClosedAfterLookup,
  isFromPool,
  isInArray,
  isKnownVoid,
  isLeftInCollection,
  isMappedInPlace,
  isMostlyLent,
  isOnlyTested,
  isSubcommand,
  isToldOfFailure,
  needsInfallibleToFail,
  needsNullArgument,
  needsReleaseToThrow,
  takesFileLock,
} from "./leak-doubts.js";
import { holderOf, replacementOf } from "./leak-holders.js";
import { needsIgnoredFailure } from "./policy.js";

const EVIDENCE = {
  /** Nothing on the path can have taken it over, and another path releases or keeps it. */
  inconsistent: 0.8,
  /** The same, but no path does. */
  lost: 0.65,
  /** Unknown code was given it, but another path releases it after the same calls. */
  lent: 0.75,
  /** An unknown call gave it, and the function releases it where it succeeds. */
  presumed: 0.6,
  /** Nearly all other callers of the function that gave it release it. */
  convention: 0.6,
  /** The same, but they are few, and this function never does. */
  unreleased: 0.35,
  /** Unknown code was given it only as `const`. */
  read: 0.45,
  /** It is the old block of a `realloc` whose failure the function does not report. */
  resized: 0.4,
};

const MEMORY: Rule = {
  id: "memory-leak",
  restsOnCall: true,
  cwe: 401,
  evidence: EVIDENCE,
  examples: {
    flawed: "int f(int n) { char *p = malloc(8); if (!p) return -1; if (n < 0) return -1; free(p); return 0; }",
    safe: "int f(int n) { char *p = malloc(8); if (!p) return -1; free(p); return n < 0 ? -1 : 0; }",
  },
};

const RESOURCE: Rule = {
  id: "resource-leak",
  restsOnCall: true,
  cwe: 775,
  evidence: EVIDENCE,
  examples: {
    flawed:
      'int f(void) { FILE *in = fopen("a", "r"); if (!in) return -1; if (getc(in) < 0) return -1; return fclose(in); }',
    safe: 'int f(void) { FILE *in = fopen("a", "r"); if (!in) return -1; int c = getc(in); fclose(in); return c; }',
  },
};

/** A convention needs this many callers that keep it, and this share of all. */
const FEWEST_RELEASERS = 3;
const USUAL_SHARE = 0.75;

const LOOKUP = /find|lookup|search|closest|get_\w+_by_/i;

/** A path that releases what some site acquired. */
interface Release {
  readonly loans: ReadonlyMap<object, Range | undefined>;
  readonly progress: number;
  readonly isOutOfMemory: boolean;
  readonly trail: Trail | undefined;
  /** Of the call, if that is given the resource itself and is no drop of a reference. */
  readonly site: Site | undefined;
}

class Leaks implements Hooks {
  private readonly releases: Map<Site, Release[]> = new Map();
  readonly on = {
    release: this.note.bind(this),
    drop: this.note.bind(this),
    disown: this.note.bind(this),
    store: this.link.bind(this),
  };
  /** The resources that a loop stores in memory that is not the function's own. */
  private readonly linked: Set<Site> = new Set();
  /** By resource: the paths that have given it to a call which is named for taking it over. */
  private readonly entrusted: Map<Site, { readonly trail: Trail | undefined; readonly time: number }[]> = new Map();

  private lastLine = 0;
  /** The way out that stands last. */
  private end: Site | undefined;
  private closesStandardStream = false;

  constructor(private readonly run: Run) {}

  private note(state: State, { kind, value, detail }: Event): void {
    if (detail === "container") return;
    this.closesStandardStream ||= value.kind === "number" && kind === "release";
    const resource = state.resources.get(rootOf(value));
    if (resource?.status !== "held" || !resource.acquired) return;
    const loans = new Map(resource.loans.map(({ call, result }) => [call, result && valuesOf(state, result)]));
    const { site } = resource.acquired;
    this.releases.set(site, [
      ...(this.releases.get(site) ?? []),
      {
        loans,
        progress: state.progress,
        isOutOfMemory: state.isOutOfMemory,
        trail: state.trail,
        site: kind !== "drop" && isArgument(this.run, state, value) ? this.run.at.site : undefined,
      },
    ]);
  }

  onCall(state: State, invocation: Invocation): void {
    // A copy whose number is not kept is meant to land on a standard stream.
    this.closesStandardStream ||= invocation.name === "dup" && invocation.call.to === undefined;
    if (state.resources.size === 0) return;
    for (const value of entrustedTo(invocation)) {
      const site = state.resources.get(value)?.acquired?.site;
      if (site) append(this.entrusted, site, { trail: state.trail, time: this.run.time });
    }
  }

  private link(state: State, { value, size: address }: Event): void {
    const site = this.run.loops > 0 ? state.resources.get(value)?.acquired?.site : undefined;
    if (site && rootOf(address as Term).kind !== "local") this.linked.add(site);
  }

  onEnd(outcomes: readonly Outcome[]): void {
    // The program's end releases everything.
    if (isMain(this.run.name)) return;
    const hasFailed = failureTest(outcomes);
    this.lastLine = Math.max(...outcomes.map(({ exit }) => exit.site.line));
    this.end = outcomes.map(({ exit }) => exit.site).sort((a, b) => b.line - a.line || b.column - a.column)[0];
    const kept = new Set<Site>();
    const lost: [Outcome, Term, Resource][] = [];
    for (const outcome of outcomes) {
      const { state, value } = outcome;
      if (state.resources.size === 0) continue;
      const escaped = [...state.resources].filter(([, { status }]) => status === "escaped").map(([term]) => term);
      const reached = reachedFromOutside(state, [value, ...escaped], false);
      // What was read from the caller's memory is still there, unless null has been written over it.
      for (const term of state.resources.keys()) {
        const now = term.kind === "load" && state.cells.get(term.left as Term);
        if (term.kind === "load" && !(now && knownValueOf(state, now) === 0)) reached.add(term);
      }
      for (const [term, resource] of state.resources) {
        if (!resource.acquired || resource.kind === "lock" || resource.status === "released") continue;
        // Only memory that is not the function's own keeps a presumed resource alive, not the resource's own members.
        const isKept =
          resource.status !== "held" || (reached.has(term) && (!resource.isPresumed || isHeldOutside(outcome, term)));
        if (isKept) kept.add(resource.acquired.site);
        else lost.push([outcome, term, resource]);
      }
    }
    const tidy = this.tidySitesOf(outcomes.filter(hasFailed), lost);
    // What the usual way out loses too is one flaw, if it is any.
    const longest = Math.max(...outcomes.filter((one) => !hasFailed(one)).map(({ state }) => state.progress));
    const neverKept = new Set(
      lost
        .filter(([one]) => one.state.progress === longest && !hasFailed(one))
        .map(([, , { acquired }]) => acquired?.site as Site)
        .filter((site) => !kept.has(site)),
    );
    for (const site of neverKept) tidy.delete(site);
    const best = new Map<string, Report & { state: State }>();
    const holders = new Map<Outcome, Term[]>();
    for (const [outcome, term] of lost) append(holders, outcome, term);
    for (const [outcome, term, resource] of lost) {
      // What a lost object holds is lost with it.
      const isMember = (holder: Term): boolean =>
        holder !== term &&
        reachedFrom(outcome.state, [holder]).has(term) &&
        !reachedFrom(outcome.state, [term]).has(holder);
      if (holders.get(outcome)?.some(isMember)) continue;
      const evidence = this.evidenceOf(outcome, term, resource, hasFailed(outcome), kept);
      // A block of no bytes is what `realloc` leaves when it is used to free.
      if (resource.size && knownValueOf(outcome.state, resource.size) === 0) continue;
      const acquired = resource.acquired as Note;
      if (isMappedInPlace(this.run, acquired) || isKnownVoid(this.run, outcome.state, acquired)) continue;
      // What is opened after a standard stream was closed takes its place.
      if (!evidence || (resource.kind === "descriptor" && this.closesStandardStream)) continue;
      const report = { ...this.reportOf(outcome, term, resource, evidence), state: outcome.state };
      report.doubt = (report.doubt ?? 0) + this.guessesFor(outcome, term, resource, hasFailed(outcome));
      const site = resource.acquired?.site as Site;
      // If success leaves it with unknown code too, that code has mostly taken it over.
      if (evidence === "lent" && neverKept.has(site) && resource.loans.some(({ role }) => role === "uses"))
        report.doubt++;
      // Where the function cleans up after some failures, each way out that does not is a mistake of its own.
      const line = `${site.line} ${tidy.has(site) ? outcome.exit.site.line : ""}`;
      const other = best.get(line);
      if (!other || scoreOf(this.run, report.state, report) > scoreOf(this.run, other.state, other))
        best.set(line, report);
    }
    for (const { state, ...report } of best.values()) this.run.report(state, report);
  }

  private guessesFor({ state, exit }: Outcome, term: Term, resource: Resource, hasFailed: boolean): number {
    const { run } = this;
    const acquired = resource.acquired as Note;
    const releases = (this.releases.get(acquired.site) ?? []).map(({ site }) => site);
    return [
      isFailedTest(run, exit.site, hasFailed),
      isFailedPrecondition(exit.site),
      isSubcommand(run),
      !hasFailed && isLeftInCollection(run, resource),
      !hasFailed && resource.kind === "descriptor" && takesFileLock(run),
      isToldOfFailure(run, state, term, resource, hasFailed || resource.lost !== undefined),
      isInArray(run, state, term),
      !hasFailed && hasMissedReleases(run, state, acquired, releases),
      hasFailed && needsInfallibleToFail(run, state, acquired),
      !resource.lost && hasPassedOwnershipTest(run, state, acquired, releases),
      this.entrusted
        .get(acquired.site)
        ?.some(({ trail, time }) => time > acquired.time && trailUntil(state.trail, time) === trail),
      resource.isPresumed &&
        releases.length === 0 &&
        (LOOKUP.test(resource.product ?? "") || (resource.loans.length === 0 && isOnlyTested(run, acquired))),
      !hasFailed && releases.length === 0 && needsNullArgument(state, acquired),
      resource.isPresumed && (isFromPool(run, acquired, releases) || isClosedAfterLookup(run, resource, releases)),
      !resource.isPresumed && releases.length === 0 && isMostlyLent(run, acquired),
      needsReleaseToThrow(run, state, releases),
      // The links of a list that a loop builds are not followed from turn to turn.
      !resource.lost && this.linked.has(acquired.site) && hasTurned(state, acquired.time),
      resource.kind === "memory" && needsIgnoredFailure(run.world, state),
    ].filter(Boolean).length;
  }

  /** The sites whose resources some failing path has released. */
  private tidySitesOf(failures: readonly Outcome[], lost: readonly [Outcome, Term, Resource][]): Set<Site> {
    const sites = new Set(lost.map(([, , { acquired }]) => acquired?.site as Site));
    const isOnTheWay = (trail: Trail | undefined, { state }: Outcome): boolean =>
      trailUntil(state.trail, trail?.time) === trail;
    return new Set(
      [...sites].filter((site) =>
        this.releases.get(site)?.some(({ trail }) => failures.some((failure) => isOnTheWay(trail, failure))),
      ),
    );
  }

  private evidenceOf(
    { state, exit, value }: Outcome,
    term: Term,
    resource: Resource,
    hasFailed: boolean,
    kept: ReadonlySet<Site>,
  ): string | undefined {
    const site = resource.acquired?.site as Site;
    const releases = this.releases.get(site) ?? [];
    /** A release after the same call, with a like result, shows that the call takes nothing over. */
    const isDisproved = ({ call, result, role }: Loan): boolean =>
      releases.some(({ loans, progress }) => {
        if (!loans.has(call)) return false;
        const other = loans.get(call);
        // A result that this path has forgotten may have been of the other kind.
        if (other && result?.isPointer && !state.ranges.get(result) && isTelling(other, result)) return false;
        if (!other || !result || overlaps(other, valuesOf(state, result))) return true;
        return (
          role !== "makes" &&
          hasFailed &&
          (value !== undefined || canBe(state, result, -1)) &&
          progress > state.progress
        );
      });
    const open = resource.loans.filter((loan) => !isDisproved(loan));
    if (resource.isPresumed) {
      if (!resource.loans.every((loan) => loan.role !== "makes" || isMade(state, term, resource, loan, releases)))
        return undefined;
      if (open.some(({ role }) => role === "uses")) return undefined;
      // Released after a failure and not at the end, it was meant to be handed on.
      if (!hasFailed && releases.length > 0 && exit.site.line === this.lastLine) return undefined;
      // `return first(list)` hands it on too.
      if (!hasFailed && value?.isPointer && value.kind !== "number" && returnsCall(this.run, exit)) return undefined;
      const { released, unreleased } = this.run.world.conventionOf(resource.product ?? "");
      const isOpaque = resource.family !== undefined || resource.isOpaque;
      // What was seen to make nothing new may count a reference, or may only look something up.
      // This function may be the one that does not.
      const isStrong = released >= 2 * FEWEST_RELEASERS && unreleased <= Math.max(1, released / 8);
      const isPlain = isOpaque || (hasFailed && isStrong);
      // A block that the callee is seen to allocate needs less to speak for it.
      if (
        isPlain &&
        released >= (resource.family ? 1 : FEWEST_RELEASERS) &&
        released >= USUAL_SHARE * (released + unreleased)
      )
        return isStrong || releases.length > 0 || (hasFailed && kept.has(site)) ? "convention" : "unreleased";
      const isUsual = releases.some(({ progress, isOutOfMemory }) => !isOutOfMemory && progress >= state.progress - 1);
      const isLookup = LOOKUP.test(resource.product ?? "");
      return hasFailed && isUsual && !isLookup && released >= unreleased ? "presumed" : undefined;
    }
    const isResized = term.kind === "load" || (!hasFailed && hasFailedToResize(this.run, state));
    if (isResized && resource.loans.length === 0 && !(hasFailed && value)) return "resized";
    const isOwned = releases.length > 0 || kept.has(site);
    if (resource.loans.length === 0) return isOwned ? "inconsistent" : "lost";
    if (open.length === 0) return hasFailed ? "lent" : "read";
    if (open.every(({ role }) => role === "reads")) return releases.length > 0 && hasFailed ? "lent" : "read";
    return undefined;
  }

  private reportOf({ state, exit, value }: Outcome, term: Term, resource: Resource, evidence: string): Report {
    const acquired = resource.acquired as NonNullable<Resource["acquired"]>;
    let { site } = exit;
    let isUnmatched = false;
    // Where the function leaves by a shared exit, the jump to it is what is wrong.
    for (let choice = state.trail; choice && choice.time > acquired.time; choice = choice.previous) {
      if (choice.at.op === "jump") site = choice.at.site;
      isUnmatched ||= choice.at.op === "switch" && choice.to === choice.at.otherwise && !choice.at.hasDefault;
    }
    // A callee's failure that is only handed on is one that the code does not expect.
    const failed = value?.origin?.failure === "search" ? value.origin.note : undefined;
    const isHandedOn =
      failed !== undefined && failed.site.line >= exit.site.line && failed.time > (state.trail?.time ?? 0);
    // A loop mostly sets each thing once.
    const isRepeated =
      (resource.lost?.site.line === acquired.site.line && this.run.flow.hasLoop) ||
      (resource.lost !== undefined &&
        resource.lost.site.line > acquired.site.line &&
        hasTurned({ trail: trailUntil(state.trail, resource.lost.time) }, acquired.time));
    // What seems a failure at the function's very end is mostly its success, by which it has handed the resource on.
    const isAtEnd = (evidence === "presumed" || evidence === "lent") && site === this.end && !resource.lost;
    const holder = holderOf(this.run, state, term, resource);
    const verb =
      resource.kind === "memory" ? `freeing ${holder ?? "the memory"}` : `releasing ${holder ?? "what it got"}`;
    const place = resource.lost?.site ?? site;
    return {
      rule: resource.kind === "memory" ? MEMORY : RESOURCE,
      evidence,
      causes: [acquired, resource.lost ? undefined : replacementOf(state, acquired, holder)],
      harm: resource.lost?.say ?? (() => `The function leaves from here without ${verb}.`),
      site: place,
      remedies: (this.releases.get(acquired.site) ?? []).map((release) => release.site),
      time: resource.lost?.time,
      // The end of a function is no one mistake. Elsewhere, each variable that a way out loses needs its own release.
      key:
        site.line === this.lastLine && !resource.lost && !this.releases.has(acquired.site)
          ? `block ${acquired.site.line}`
          : `${place.line} ${holder ?? acquired.site.line}`,
      doubt: [resource.isBlurred, term.isBlurred, isHandedOn, isRepeated, isUnmatched, isAtEnd].filter(Boolean).length,
    };
  }
}

/** Whether the call that may have given a resource through a pointer has succeeded on this path. */
function isMade(
  state: State,
  term: Term,
  { loans }: Resource,
  { call, result }: Loan,
  releases: readonly Release[],
): boolean {
  const own = result && valuesOf(state, result);
  if (own && (own.most < 0 || (own.least < 0 && own.holes.length > 0))) return false;
  // The longest path that releases it shows what success looks like.
  const longest = releases.reduce<Release | undefined>(
    (best, next) => (next.progress > (best?.progress ?? -1) ? next : best),
    undefined,
  );
  const usual = longest?.loans.get(call);
  if (own && (usual ? !overlaps(own, usual) : own.least > 0)) return false;
  // Where it is released after a result that is not zero, zero may be "false".
  const isTrue = (other: Range | undefined): boolean =>
    other !== undefined && other.most > 0 && !overlaps(other, own as Range);
  if (
    own?.most === 0 &&
    own.least === 0 &&
    !releases.some(({ loans: its }) => its.get(call)?.most === 0) &&
    releases.some(({ loans: its }) => isTrue(its.get(call)))
  )
    return false;
  if (!canBe(state, term, 0)) return true;
  if (result && !state.ranges.get(result)) return false;
  if (loans.some((loan) => loan.call !== call)) return true;
  return (
    own !== undefined && usual !== undefined && usual.least >= 0 && own.least >= usual.least && own.most <= usual.most
  );
}

function returnsCall({ procedure }: Run, exit: Outcome["exit"]): boolean {
  return procedure.blocks.some((block) => block.exit === exit && block.instructions.at(-1)?.op === "call");
}

function isHeldOutside({ state, value }: Outcome, term: Term): boolean {
  if (reachedFrom(state, [value]).has(term)) return true;
  return [...state.cells].some(([address, held]) => rootOf(held) === term && rootOf(address).kind !== "local");
}

export const leaks: Checker = { rules: [MEMORY, RESOURCE], start: (run) => new Leaks(run) };
