/** What a call does by its library's rows. */
import type { Call } from "../ir/instructions.js";
import type { LibraryMethod } from "../library/java/method.js";
import type { Harm, JavaRow, Source, Subject } from "../library/java/rows.js";
import { PARAMETER } from "../project/java/file-index.js";
import { hasFirewall } from "../project/java/firewall.js";
import { isPage } from "../project/java/pages.js";
import { accessed } from "./accessors.js";
import { secure } from "./apply.js";
import { CLIMBING, lacking, maskOf } from "./characters.js";
import type { Use } from "./checker.js";
import { confinementOf } from "./doubts.js";
import {
  BY_SLASHES,
  changed,
  type Facts,
  harmsOf,
  isMark,
  type Label,
  labelOf,
  NO_FACTS,
  NO_LABELS,
  ROUTED,
  united,
  withFacts,
  withStep,
} from "./labels.js";
import { building, writtenTo } from "./markup.js";
import { derived, fill, textOf, whole } from "./memory.js";
import { MODELS } from "./models/index.js";
import { concatenation } from "./models/strings.js";
import { lackedIfMatching } from "./patterns.js";
import { DECODED, PART, type Place, UNSEEN_PART } from "./places.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { isConstant, NEXT_ELEMENT, UNSEEN } from "./texts.js";
import {
  bothProofs,
  NO_PROOFS,
  proofsOf,
  testOf,
  testValue,
  textValue,
  UNKNOWN,
  type Value,
  withLabels,
} from "./values.js";

const GIVES: Readonly<Record<Source, string>> = {
  remote: "remote input",
  archive: "a name from an archive",
  listing: "a name that another server lists",
  response: "what another server has sent",
  local: "local input",
  decoded: "local input",
  random: "predictable random numbers",
};
/** What reflection says of a class holds none of its objects' data. */
const METADATA =
  /^(get|find)\w*(Descriptor|DeclaredField|DeclaredMethod|Annotation|BeanInfo|Class|PropertyType)(e?s)?$/;
/** Its literal is a setting's name, and not its value. */
const READS_SETTING = /^(get|read|load)\w*(Propert|Config|Setting|Env|Secret)/;
const EVERYTHING_GIVEN: Subject = ["this", "0+"];
const JOINS_TEXT: ReadonlySet<string | undefined> = new Set(["concat", "format", "append", "replace", "replaceAll"]);
/** What these throw quotes the text that they refuse. */
const PARSES = /^(parse|valueOf|decode|fromString)/;
const BAD_TEXT = "java.lang.NumberFormatException java.lang.IllegalArgumentException";
const conditions: Map<string, RegExp> = new Map();

/** As a row's `when` sees an argument, or undefined if it is no constant. */
function spellingOf(state: State, value: Value, call: Call, place: number): string | undefined {
  const { kind, bits } = call.arguments[place].type;
  if (value.number !== undefined)
    return bits === 1 ? String(value.number !== 0) : kind === "pointer" ? "null" : String(value.number);
  const text = textOf(state, value);
  return isConstant(text) ? text : (value.name ?? (text?.[0] === UNSEEN ? undefined : text));
}

function holds(row: JavaRow, state: State, call: Call, given: readonly Value[], first: number): boolean {
  return Object.entries(row.when ?? {}).every(([at, pattern]) => {
    const place = Number(at) + first;
    if (place >= given.length) return false;
    if (!conditions.has(pattern)) conditions.set(pattern, new RegExp(`^(?:${pattern})$`, "is"));
    const spelling = spellingOf(state, given[place], call, place);
    return spelling === undefined ? row.secures !== undefined : (conditions.get(pattern) as RegExp).test(spelling);
  });
}

/** Two calls of one getter with the same constants give the same thing. Any other call gives its own. */
export function partFor({ method, rest }: Use, call: Call): string {
  const constants = rest.map(({ text, number, name }) => (isConstant(text) ? text : (number ?? name)));
  const isStable =
    !constants.includes(undefined) &&
    !/^(read|next|poll|pop|take|remove|receive|accept|new|create|getNext)/.test(method.member);
  const kind = method.isListed || method.hasObject ? PART : UNSEEN_PART;
  return `${kind}${method.member} ${isStable || !method.hasObject ? constants.join() : `${call.site.line}:${call.site.column}`}`;
}

function factsOf(row: Pick<JavaRow, "allows" | "removes" | "sanitises">): Facts {
  if (row.allows === undefined && row.removes === undefined && row.sanitises === undefined) return NO_FACTS;
  const lacks =
    (row.allows === undefined ? 0 : lackedIfMatching(`${row.allows}*`)) | lacking(maskOf(row.removes ?? ""));
  return { lacks, cleared: harmsOf(row.sanitises ?? []) };
}

/** Gives the result, or undefined if the call does not return. */
export function useLibrary(
  run: Run,
  state: State,
  method: LibraryMethod,
  call: Call,
  given: readonly Value[],
): Value | undefined {
  const first = Number(method.hasObject);
  const rows = method.rows.filter(
    (row) =>
      (!row.when || holds(row, state, call, given, first)) && !(row.until && run.world.classpath.hasReached(row.until)),
  );
  const use: Use = { method, rows, given, rest: given.slice(first) };
  const at = (subject: Subject | undefined): Value[] =>
    method.placesOf(subject, given.length).map((place) => given[place]);
  if (run.subject.entry) for (const checker of run.world.checkers) checker.onUse?.(run, state, use);
  for (const { sinks, through } of rows) {
    if (!sinks) continue;
    for (const [harm, subject] of Object.entries(sinks)) {
      // A program and its arguments are judged together.
      const isListed = harm === "command" && typeof subject === "string" && at(subject).length > 1;
      const words = isListed
        ? [
            concatenation(
              state,
              at(subject).flatMap((word) => [word, textValue(NEXT_ELEMENT)]),
            ),
          ]
        : at(subject);
      const [object] = at(through);
      for (const word of words) {
        const value = harm === "html" && object ? writtenTo(state, object, word) : word;
        run.sink(state, harm as Harm, value, `\`${method.name}\``, object);
      }
    }
  }
  const row: JavaRow = rows.length === 1 ? rows[0] : Object.assign({}, ...rows.toReversed());
  const tested =
    row.asserts === undefined ? NO_PROOFS : testOf(use.rest[0] ?? UNKNOWN)[row.asserts ? "ifTrue" : "ifFalse"];
  if (row.exits || !tested) return undefined;
  state.prove(tested);
  if (row.secures === true || (row.secures !== undefined && use.rest[row.secures]?.number !== 0))
    secure(state, at(row.into)[0] ?? given[0] ?? UNKNOWN);
  for (const harm of row.confines ?? []) state.secure(run.staticPlace(confinementOf(harm)));
  const step = partFor(use, call);
  const place = method.hasObject && given[0].places.length > 0 ? given[0].places[0].child(step) : run.newPlace();
  const model = (): Value | undefined => MODELS[row.model ?? ""]?.({ run, state, given, call, place });
  const modelled = JOINS_TEXT.has(row.model) ? building(run, state, given, model) : model();
  let result = modelled ?? accessed(state, use) ?? flowed(run, state, use, row, step, place);
  const facts = factsOf(row);
  if (facts.lacks | facts.cleared)
    result = withLabels(
      result,
      result.labels.map((label) => withFacts(label, facts)),
    );
  const made = madeBy(run, state, use, row, place);
  if (row.unsafe && row.into !== undefined)
    for (const target of at(row.into)) for (const each of target.places) state.unsecure(each);
  if (row.into === undefined || row.mutates) result = withLabels(result, united(result.labels, made));
  for (const target of made.length > 0 ? at(row.into) : []) fill(state, target, made);
  return validated(run, state, use, result);
}

/** A page that no request can name mostly gets its parameters from the page that includes it. */
function isPassedByPage({ subject: { path }, world }: Run, name: string | undefined): boolean {
  return (
    isConstant(name) &&
    isPage(path) &&
    path.includes("WEB-INF/") &&
    world.classpath.filesCalling(PARAMETER + name).length > 0
  );
}

/** A server resolves `..` by slashes alone, while a firewall refuses backslashes too. */
function routeOf({ world }: Run, route: JavaRow["route"]): Facts {
  if (!route) return NO_FACTS;
  if (hasFirewall(world.classpath)) return { lacks: 0, cleared: ROUTED };
  return route === "resolved" ? { lacks: CLIMBING, cleared: ROUTED | BY_SLASHES } : NO_FACTS;
}

/** The labels that the call itself brings in. */
function madeBy(run: Run, state: State, { method, rest }: Use, row: JavaRow, origin: Place): readonly Label[] {
  const { source, unsafe, trusts, route } = row;
  const labels: Label[] = [];
  // A page runs because the servlet's path is its own.
  const isOwnPath = method.member === "getServletPath" && isPage(run.subject.path);
  const isTrusted = isOwnPath || trusts?.some((start) => rest[0]?.text?.startsWith(start));
  if (source && !isTrusted && run.world.isHostile(source)) {
    const label = labelOf(
      origin,
      source === "decoded" ? "local" : source,
      run.step(`\`${method.name}\` gives ${GIVES[source]}.`),
    );
    const facts = state.proofs.get(origin);
    const own = withFacts(withFacts(facts ? withFacts(label, facts) : label, factsOf(row)), routeOf(run, route));
    labels.push(isPassedByPage(run, rest[0]?.text) ? changed(own, { doubt: 2 }) : own);
  }
  const step = unsafe && run.step(`\`${method.name}\` leaves it with unsafe settings.`);
  if (step) labels.push(labelOf(origin, "unsafe", step, unsafe === true ? "" : unsafe));
  return labels;
}

/** What a result holds when no model says. */
function flowed(run: Run, state: State, { method, given, rest }: Use, row: JavaRow, step: string, place: Place): Value {
  const at = (subject: Subject | undefined): number[] => method.placesOf(subject, given.length);
  const filled = row.mutates ? at("this") : at(row.into);
  const isSpent =
    row.value === "clean" ||
    (!method.isListed && METADATA.test(method.member)) ||
    (filled.length === 0 && (row.sinks !== undefined || row.source !== undefined));
  const stated = row.from ?? (isSpent ? [] : filled.length > 0 || !method.hasObject ? EVERYTHING_GIVEN : "this");
  const sources = at(stated)
    .filter((each) => !filled.includes(each))
    .map((each) => given[each]);
  const isSame = row.value === "same" || (method.member === "new" && !row.decodes);
  const part = row.decodes ? DECODED + step.slice(1) : row.value === "host" ? `${PART}host` : step;
  let labels = NO_LABELS;
  for (const value of sources) {
    const own = whole(state, value);
    if (own.length > 0) labels = united(labels, isSame ? own : own.map((label) => derived(state, label, part)));
  }
  if (filled.length > 0) {
    const note = run.step(`\`${method.name}\` takes it in.`);
    const added = labels.flatMap((label) => (label.kind === "unsafe" ? [] : withStep(label, note)));
    for (const each of filled) fill(state, given[each], added);
    if (row.mutates && method.hasObject) return given[0];
  }
  if (method.hasObject && !method.isListed && row.from === undefined) {
    // An unknown method is as likely to look its argument up as to pass it on.
    const guesses = rest.flatMap((value) => whole(state, value)).filter((label) => !isMark(label));
    labels = united(
      labels,
      guesses.map((label) => changed(derived(state, label, part), { doubt: label.doubt + 2 })),
    );
  }
  const [only] = sources.length === 1 ? sources : [];
  // A library's constant, such as a codec, adds nothing to the literals that it is given.
  const parts = only?.name !== undefined && only === given[0] && !method.isListed ? rest : sources;
  const isSetting = !method.isListed && READS_SETTING.test(method.member);
  const isLiteral =
    !isSetting && parts.length > 0 && parts.every((value) => value.isLiteral && state.isUntouched(value));
  // What is written to a wrapper reaches what it wraps.
  const wrapped =
    row.value === "same" && method.member === "new" && !row.sinks && sources[0]?.text === undefined
      ? (sources[0]?.places ?? [])
      : [];
  return {
    places: wrapped.length > 0 ? wrapped : [place],
    labels,
    text: row.value === "same" && only ? textOf(state, only) : undefined,
    isLiteral,
  };
}

function validated(run: Run, state: State, { method, rows, given, rest }: Use, result: Value): Value {
  let [ifTrue, ifFalse] = [NO_PROOFS, NO_PROOFS];
  for (const { validates } of rows) {
    if (!validates) continue;
    const { of, passes, allows, clears, mentions } = validates;
    if (mentions && !rest.some(({ text }) => [...mentions].some((each) => text?.includes(each)))) continue;
    const labels = method.placesOf(of, given.length).flatMap((place) => whole(state, given[place]));
    const proofs = proofsOf(labels, factsOf({ allows, sanitises: clears }));
    if (passes === undefined && PARSES.test(method.member)) run.exceptions.add(run.at.site.line, BAD_TEXT, labels);
    if (passes === undefined) state.prove(proofs);
    else if (passes) ifTrue = bothProofs(ifTrue, proofs);
    else ifFalse = bothProofs(ifFalse, proofs);
  }
  return ifTrue.size + ifFalse.size > 0 ? testValue(ifTrue, ifFalse) : result;
}
