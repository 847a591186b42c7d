import { isNamedAsInsertion, isNamedAsRemoval } from "../engine/collections.js";
import { hasCall, hasOperand } from "../engine/flow.js";
import { lends, mayHaveMode } from "../engine/modes.js";
import type { Run } from "../engine/run.js";
import type { Resource, State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Note, Trail } from "../engine/witness.js";
import type { Argument, Block, Exit, Instruction, Operand, Site } from "../ir/instructions.js";
import { armsPassedBy, callTestedBy } from "./guesses.js";
import { failedAllocationOf } from "./policy.js";

/** Signs that a resource which seems lost was never made, or has an owner that was not followed. */

/** A test this many lines after a call is no longer its caller's check of it. */
const NEAR = 4;
const POOL = /(?:pool|arena|obstack|mem_ctx|tmp_ctx)$/i;
const OF_POOL = /^_?talloc_|(?:^|_)(?:pool|arena)_\w*(?:dup|alloc|printf)/;

/** The last test that a path made after `time`, and before its first `goto` or turn: the one that sent it away. */
function decidingTestOf({ trail }: State, time: number): Exit | undefined {
  let test: Exit | undefined;
  for (let choice: Trail | undefined = trail; choice && choice.time > time; choice = choice.previous) {
    const { at } = choice;
    if (at.op === "jump" || at.op === "turn") test = undefined;
    else if (at.op === "branch" || at.op === "switch") test ??= at;
  }
  return test;
}

/**
 * Whether a path leaves because of what the acquiring call itself told: its count, its error, or a result that equals
 * a constant for "none". The code then takes the call to have failed, and knows its contract better than a summary.
 */
export function isToldOfFailure(run: Run, state: State, value: Term, resource: Resource, hasFailed: boolean): boolean {
  const { site, time } = resource.acquired as Note;
  const test = decidingTestOf(state, time);
  if (!test || test.site.line - site.line > NEAR) return false;
  const call = run.describer.callAt(site);
  if (!call) return false;
  // A row says so if a call gives its resource even when it fails.
  const row = run.world.library.rowOf(run.describer.callee(call));
  if (row?.allocates?.into !== undefined && !row.fails) return false;
  const outputs = new Set(
    [call.into, ...call.arguments.map(({ value }) => value)].map((place) => place && localOf(place)),
  );
  outputs.delete(undefined);
  const answers = new Set<number | undefined>();
  const isResult =
    !resource.loans.some(({ role }) => role === "makes") &&
    (call.type.kind === "pointer" || outputs.size === 0 || !value.isPointer);
  // A function may succeed with nothing to do, where a count is zero.
  const isRefused = hasFailed || hasOperand(test, ({ op }) => op === "<=" || op === ">");
  if (isRefused && (!isResult || hasOperand(test, ({ op }) => op === "constant"))) answers.add(call.to);
  const isAnswer = (operand: Operand): boolean => operand.op === "register" && answers.has(operand.register);
  const all = run.flow.order.flatMap((block) => run.procedure.blocks[block].instructions);
  for (const next of all.slice(all.indexOf(call) + 1)) {
    if (next.site.line < site.line || next.site.line > test.site.line) continue;
    if (next.op === "copy" && outputs.has(localOf(next.from))) outputs.add(localOf(next.to) ?? -1);
    if (next.op === "set" && hasOperand(next, isAnswer)) answers.add(next.to);
    if (next.op === "load" && outputs.has(localOf(next.address)) && (hasFailed || next.type.kind === "integer"))
      answers.add(next.to);
  }
  return hasOperand(test, isAnswer);
}

const ASKS_FOR_NOTHING = /is_?(?:exception|err(?:or)?|fail(?:ed|ure)?|null|nil|none|undef(?:ined)?|invalid)$/i;

/** Whether a path has asked if a value stands for an error or for nothing, and it does. Such a value holds no resource. */
export function isKnownVoid(run: Run, { trail }: State, { site, time }: Note): boolean {
  const { describer } = run;
  for (let choice = trail; choice && choice.time > time; choice = choice.previous) {
    const { at, to } = choice;
    if (at.op !== "branch" || (at.condition.op === "!=") !== (to === at.ifTrue)) continue;
    const call = callTestedBy(run, at);
    if (!call || !ASKS_FOR_NOTHING.test(describer.callee(call))) continue;
    const holder = describer.receiverAt(site);
    if (call.arguments.some(({ value }) => describer.value(value) === holder)) return true;
  }
  return false;
}

/** The local variable that an address is, or is a member of. */
function localOf(address: Operand): number | undefined {
  return address.op === "local" ? address.local : address.op === "field" ? localOf(address.base) : undefined;
}

/** Whether a path has since found an argument null. Callers mostly give a place for what they ask to be made. */
export function needsNullArgument(state: State, { time }: Note): boolean {
  return [...state.ranges].some(
    ([term, { most, mostTest, leastTest }]) =>
      term.kind === "parameter" && term.isPointer && most === 0 && ((mostTest ?? leastTest)?.time ?? 0) > time,
  );
}

export function hasFailedToResize({ world }: Run, state: State): boolean {
  return world.library.rowOf(failedAllocationOf(state)?.callee ?? "")?.allocates?.resizes !== undefined;
}

/** Whether a release is all there is in an arm of a test, as in `if (owned) free(p);`, whose other arm is `after`. */
function isLoneIn({ instructions, exit }: Block, after: number, releases: readonly (Site | undefined)[]): boolean {
  const calls = instructions.filter(({ op }) => op === "call");
  return calls.length === 1 && releases.includes(calls[0].site) && exit.op === "jump" && exit.to === after;
}

/**
 * Whether a path has passed a test whose only work is to decide on the release. The code then keeps count of who owns
 * the resource, by a flag or by the condition under which it was made, and mostly rightly.
 */
export function hasPassedOwnershipTest(
  run: Run,
  { trail }: State,
  since: Note,
  releases: readonly (Site | undefined)[],
): boolean {
  const { blocks, parameters } = run.procedure;
  const isParameter = (operand: Operand): boolean => operand.op === "register" && operand.register < parameters;
  for (let choice = trail; choice && choice.time > since.time; choice = choice.previous) {
    const { at, to } = choice;
    // What an argument decides is followed exactly.
    if (at.op !== "branch" || at.isLoop || hasOperand(at, isParameter)) continue;
    if (isLoneIn(blocks[to === at.ifTrue ? at.ifFalse : at.ifTrue], to, releases)) return true;
  }
  return false;
}

/** A caller that only tests what a call gives takes the object to have an owner, such as a list that the call adds it to. */
export function isOnlyTested({ describer, procedure }: Run, { site }: Note): boolean {
  const result = describer.callAt(site)?.to;
  if (result === undefined || procedure.registers[result].name) return false;
  const isResult = (operand: Operand): boolean => operand.op === "register" && operand.register === result;
  return (
    procedure.blocks.some(({ exit }) => exit.op === "branch" && hasOperand(exit, isResult)) &&
    !procedure.blocks.some(({ instructions }) => instructions.some((one) => hasOperand(one, isResult)))
  );
}

/** What is made from a pool goes with the pool, though callers may release it sooner. */
export function isFromPool({ describer }: Run, { site }: Note, releases: readonly (Site | undefined)[]): boolean {
  const call = describer.callAt(site);
  if (!call) return false;
  const given = call.arguments.map(({ value }) => describer.value(value));
  if (given.some((name) => POOL.test(name))) return true;
  const calls = [call, ...releases.flatMap((release) => (release && describer.callAt(release)) ?? [])];
  // With a null parent, it is itself the root of a pool.
  return given.length > 0 && given[0] !== "0" && calls.some((one) => OF_POOL.test(describer.callee(one)));
}

/** This many files keep what a function gives and never release it. */
const MANY_KEEPERS = 3;

/** Whether a project's own function seems to give a new block here, though its callers mostly take it to lend one. */
export function isMostlyLent({ describer, world }: Run, { site, inner }: Note): boolean {
  const call = inner?.length ? describer.callAt(site) : undefined;
  if (!call) return false;
  const behaviour = call.callee.op === "function" ? world.behaviourOf(call.callee.callee) : undefined;
  if (!mayHaveMode(call) && !(behaviour && "summary" in behaviour && behaviour.summary.cases.some(lends))) return false;
  const { released, unreleased } = world.conventionOf(describer.callee(call));
  return unreleased >= MANY_KEEPERS && unreleased > 2 * released;
}

/** `get_stream` and `close_stream` are no pair, if the first is seen to make nothing: the stream is in some table. */
export function isClosedAfterLookup(run: Run, resource: Resource, releases: readonly (Site | undefined)[]): boolean {
  const isClosing = (site: Site | undefined): boolean => {
    const call = site && run.describer.callAt(site);
    return call !== undefined && /close|delete/i.test(run.describer.callee(call));
  };
  return !resource.isOpaque && !resource.family && /get/i.test(resource.product ?? "") && releases.some(isClosing);
}

/** Whether a path needs a `try` to throw before its first call, which is the release. */
export function needsReleaseToThrow(
  { procedure }: Run,
  { trail }: State,
  releases: readonly (Site | undefined)[],
): boolean {
  for (let choice = trail; choice; choice = choice.previous) {
    const { at, to } = choice;
    if (at.op !== "branch" || at.condition.op !== "unknown" || at.isLoop || to !== at.ifTrue) continue;
    const first = procedure.blocks[at.ifFalse].instructions.find(({ op }) => op === "call");
    if (first && releases.includes(first.site)) return true;
  }
  return false;
}

/** A loop that releases an array's elements is not followed to each of them. */
export function isInArray({ flow }: Run, { cells }: State, resource: Term): boolean {
  return flow.hasLoop && [...cells].some(([address, held]) => held === resource && rootOf(address).isArray);
}

/** Given sound arguments, these do not fail. */
const INFALLIBLE =
  /^(?:pthread_(?:mutex|cond|spin|rwlock)?(?:attr)?_(?:init|destroy|unlock|set\w+)|sem_init|munmap|UnmapViewOfFile|gettimeofday|clock_gettime|sig(?:empty|fill|add)set)$/;

/** Whether the test that sent a path away is of a call that does not fail. */
export function needsInfallibleToFail({ procedure, describer }: Run, state: State, { time }: Note): boolean {
  const test = decidingTestOf(state, time);
  const call = procedure.blocks.find(({ exit }) => exit === test)?.instructions.findLast(({ op }) => op === "call");
  return call?.op === "call" && call.to !== undefined && INFALLIBLE.test(describer.callee(call));
}

/** Whether a path has gone past two arms that each release or hand over, and go on. They mostly leave no other case. */
export function hasMissedReleases(
  { procedure: { blocks }, describer, world }: Run,
  state: State,
  { site, time }: Note,
  releases: readonly (Site | undefined)[],
): boolean {
  const isHolder = ({ value }: Argument): boolean => describer.value(value) === describer.receiverAt(site);
  const disposes = (one: Instruction): boolean =>
    releases.includes(one.site) ||
    (one.op === "call" &&
      world.library.rowOf(describer.callee(one))?.keeps !== undefined &&
      one.arguments.some(isHolder));
  return armsPassedBy(blocks, state, time).filter(({ instructions }) => instructions.some(disposes)).length > 1;
}

/** A function that reads its own arguments as a command line is a second `main`, and the program ends after it. */
export function isSubcommand({ procedure, describer }: Run): boolean {
  const isParameter = ({ value }: Argument): boolean =>
    value.op === "register" && value.register < procedure.parameters;
  return hasCall(
    procedure,
    (call) => /^getopt(_long(_only)?)?$/.test(describer.callee(call)) && call.arguments.some(isParameter),
  );
}

/** A release after an insertion does not show that the collection keeps nothing, if it is taken out again first. */
export function isLeftInCollection({ procedure, describer }: Run, { loans }: Resource): boolean {
  return (
    loans.some(({ call }) => isNamedAsInsertion(describer.callee(call))) &&
    hasCall(procedure, (call) => isNamedAsRemoval(describer.callee(call)))
  );
}

/** Closing a descriptor drops the lock on its file, so a function that succeeds in taking one leaves it open. */
export function takesFileLock({ procedure, describer }: Run): boolean {
  const setsLock = ({ value }: Argument): boolean => /SETLK/.test(describer.value(value));
  return hasCall(procedure, (call) => {
    const name = describer.callee(call);
    return name === "flock" || name === "lockf" || (name === "fcntl" && call.arguments.some(setsLock));
  });
}

/** A mapping at a given address lies inside another, and goes with it. */
export function isMappedInPlace({ describer }: Run, { site }: Note): boolean {
  const call = describer.callAt(site);
  return (
    call !== undefined && /^mmap(64)?$/.test(describer.callee(call)) && describer.value(call.arguments[0].value) !== "0"
  );
}
