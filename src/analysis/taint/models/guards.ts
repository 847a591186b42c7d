/** Tests of a text, each judged by what it proves on each of its answers. */
import { ABSOLUTE, CLIMBING, DOTS, LEADING_DOTS, lackedWithoutAll, maskOf } from "../characters.js";
import { CHARACTER, generalised } from "../evaluate.js";
import {
  CONTAINED,
  changed,
  type Facts,
  HARMLESS,
  harmsOf,
  isMark,
  type Label,
  NEARLY_CONTAINED,
  NO_FACTS,
  NORMALISED,
  provenOf,
} from "../labels.js";
import { select, textOf, whole } from "../memory.js";
import { lackedIfMatching, lackedUnlessFound } from "../patterns.js";
import { ANY_ELEMENT, PART, type Place } from "../places.js";
import type { State } from "../state.js";
import { fixesHost, isConstant, UNSEEN, UNSEEN_PATH } from "../texts.js";
import {
  bothProofs,
  NO_PROOFS,
  numberValue,
  type Proofs,
  proofsOf,
  testValue,
  UNKNOWN,
  type Value,
} from "../values.js";
import { lengthOf } from "./collections.js";
import type { Model, Modelled } from "./model.js";
import { spelt } from "./strings.js";

const HOSTS: Facts = { lacks: 0, cleared: harmsOf(["request", "redirect", "origin"]) };
const HOST = `${PART}host`;

function anyCharacterOf(label: Label): Label {
  return changed(label, { origin: label.origin.child(CHARACTER) });
}

function lacks(mask: number): Facts {
  return { lacks: mask, cleared: 0 };
}

/** A host that is one of a few vouches for its URL. */
function chosen(labels: readonly Label[], facts: Facts = HARMLESS): Proofs {
  const proofs = new Map(proofsOf(labels, facts));
  for (const { origin } of labels)
    for (let place: Place = origin; place.parent; place = place.parent)
      if (place.step === HOST) proofs.set(place.parent, HOSTS);
  return proofs;
}

/** Whether the program, and not whoever gave `tested`, has chosen `other`. */
function isTrusted(state: State, other: Value, tested: readonly Label[]): boolean {
  return !whole(state, other).some(
    (label) =>
      !isMark(label) &&
      label.lacks !== HARMLESS.lacks &&
      (label.kind
        ? label.kind !== "library" && label.kind !== "parameter"
        : tested.some(({ origin }) => origin.root === label.origin.root && origin.root !== 0)),
  );
}

function equals(modelled: Modelled): Value {
  const { state } = modelled;
  const [a = UNKNOWN, b = UNKNOWN] = spelt(modelled);
  const [one, other] = [textOf(state, a), textOf(state, b)];
  if (isConstant(one) && isConstant(other) && (one === other || one.toLowerCase() !== other.toLowerCase()))
    return numberValue(Number(one === other));
  let [ifTrue, ifFalse] = [NO_PROOFS, NO_PROOFS];
  for (const [tested, against] of [
    [a, b],
    [b, a],
  ]) {
    const labels = whole(state, tested);
    if (isTrusted(state, against, labels)) ifTrue = bothProofs(ifTrue, chosen(labels));
    if (against.text === "..")
      ifFalse = proofsOf(
        labels.filter(({ origin }) => origin.step === ANY_ELEMENT),
        lacks(DOTS),
      );
    // A path that normalising leaves as it is has no `..`.
    const normalised = labels.filter(
      (label) => label.cleared & NORMALISED && whole(state, against).some(({ origin }) => origin === label.origin),
    );
    ifTrue = bothProofs(ifTrue, proofsOf(normalised, lacks(DOTS | ABSOLUTE)));
    const names = labels
      .filter(({ origin }) => origin.step === `${PART}name`)
      .map((label) => ({ ...label, origin: label.origin.parent as Place }));
    if (names.length > 0 && whole(state, against).some(({ origin }) => origin === names[0].origin))
      ifTrue = bothProofs(ifTrue, proofsOf(names, { lacks: 0, cleared: harmsOf(["path"]) }));
  }
  return testValue(ifTrue, ifFalse);
}

function contains(modelled: Modelled, falseAt: number): Value {
  const { state } = modelled;
  const [subject, sought = UNKNOWN] = spelt(modelled);
  const labels = whole(state, subject);
  const lacked = lackedWithoutAll(sought.choices ?? [(sought.text ?? UNSEEN).replace(`..${UNSEEN}`, "../")]);
  // After a folder, even the first two dots have a slash before them.
  const below = lacked & CLIMBING ? labels.filter(({ before }) => before.endsWith("/")) : [];
  let absent = bothProofs(proofsOf(labels, lacks(lacked)), proofsOf(below, lacks(CLIMBING)));
  // A loop over a list of forbidden texts proves this only of the turns that it takes, as one over characters does.
  if (sought.choices) absent = bothProofs(absent, proofsOf(labels.map(anyCharacterOf), lacks(lacked)));
  if (isConstant(subject.text)) absent = noneOf(state, sought, [...subject.text]);
  return testValue(
    isConstant(subject.text)
      ? proofsOf(whole(state, sought), lacks(lackedIfMatching(`[${subject.text.replace(/\W/g, "\\$&")}]*`)))
      : NO_PROOFS,
    absent,
    falseAt,
  );
}

/** What is shown of a character by its not being among these. */
function noneOf(state: State, character: Value, choices: readonly string[]): Proofs {
  const labels = whole(state, character).filter(({ origin }) => origin.step.startsWith(CHARACTER));
  return proofsOf(labels, lacks(lackedWithoutAll(choices.filter(({ length }) => length === 1))));
}

/** The characters or texts in a constant list, or in a table's keys. */
export function choicesOf(state: State, list: Value): readonly string[] {
  return list.places.length + (list.choices?.length ?? 0) > 0 ? (select(state, list, ANY_ELEMENT).choices ?? []) : [];
}

/** Its first place in a text is 0 only if the text starts with it. */
function indexOf(modelled: Modelled): Value {
  const { test } = contains(modelled, -1);
  return { ...UNKNOWN, test: test && { ...test, ifZero: startsWith(modelled, false).test?.ifTrue } };
}

/** One text stands for each of its characters, as in Commons Lang. */
function containsAny(modelled: Modelled): Value {
  const [subject, ...sought] = spelt(modelled);
  const texts = sought.flatMap(({ text }) => (!isConstant(text) ? [] : sought.length === 1 ? [...text] : text));
  const lacked = lackedWithoutAll([...texts, ...choicesOf(modelled.state, sought[0] ?? UNKNOWN)]);
  return testValue(NO_PROOFS, proofsOf(whole(modelled.state, subject), lacks(lacked)));
}

function startsWith(modelled: Modelled, isByName: boolean): Value {
  const { state } = modelled;
  const [subject, prefix = UNKNOWN] = spelt(modelled);
  const labels = whole(state, subject);
  const text = textOf(state, prefix) ?? UNSEEN;
  const isOwn = !whole(state, prefix).some(({ origin, kind, before }) =>
    labels.some(
      (label) =>
        label.kind === "remote" &&
        ((kind === "remote" && before === "") || (label.origin === origin && label.before === "")),
    ),
  );
  const lacksSeparator =
    !isByName &&
    text !== "" &&
    !/[/\\]$/.test(text) &&
    !text.endsWith(UNSEEN) &&
    (text.endsWith(UNSEEN_PATH) || text.includes("/"));
  const isFolder = text !== "/" && text !== "" && !text.startsWith(".");
  const ifTrue = new Map<Place, Facts>();
  for (const label of isOwn ? labels : []) {
    const { origin, cleared, before } = label;
    const contained = !isFolder ? 0 : !lacksSeparator ? CONTAINED : cleared & NORMALISED ? NEARLY_CONTAINED : 0;
    const host = before === "" && (fixesHost(text) || text.endsWith(UNSEEN)) ? HOSTS.cleared : 0;
    // Such a JNDI name is looked up in the program itself.
    const local = before === "" && text.startsWith("java:") ? harmsOf(["code"]) : 0;
    const facts = { lacks: isFolder && before === "" ? ABSOLUTE : 0, cleared: contained | host | local };
    ifTrue.set(origin, provenOf(label, facts));
  }
  const atStart = labels.filter(({ before }) => before === "");
  const normalised = labels.filter(({ cleared }) => cleared & NORMALISED);
  // The way from a folder to an absolute path outside it also starts with two dots.
  const inside = new Map(normalised.map((label) => [label.origin, lacks(DOTS | (label.lacks & ABSOLUTE))]));
  // A hyphen does harm only at the start, where it makes an option.
  const ifFalse =
    text === "/" || text === "-"
      ? proofsOf(atStart, lacks(text === "/" ? ABSOLUTE : maskOf(text)))
      : /^\.\.\/?$/.test(text)
        ? bothProofs(proofsOf(atStart, lacks(LEADING_DOTS)), inside)
        : text === "//"
          ? proofsOf(atStart, { lacks: 0, cleared: harmsOf(["redirect"]) })
          : NO_PROOFS;
  return testValue(ifTrue, ifFalse);
}

function matching(labels: readonly Label[], pattern: string | undefined, isWhole: boolean): Value {
  // A pattern that is not in sight was written to let only good text pass.
  if (!isConstant(pattern)) return testValue(isWhole ? chosen(labels) : NO_PROOFS);
  const isAnchored = isWhole || (/^((\(\?[^m)]+\))?\^|(\(\?\w+\))?\\A)/.test(pattern) && /(\$|\\[zZ])$/.test(pattern));
  // It is one of a few texts.
  if (isWhole && /^(?:[\w :/@=,|-]|\\\W)*$/.test(pattern)) return testValue(chosen(labels));
  const start = pattern
    .replace(/^\^|s\?(?=:)/g, "")
    .replace(/\\\./g, "_")
    .replace(/\[[^\]/^]*\][*+?]?|\\[wd][*+]?|[()|?]/g, "_")
    .replace(/\\\//g, "/");
  const hasHost = (isAnchored || pattern.startsWith("^")) && /^[\w:]+\/\/[\w:-]+\//.test(start);
  const facts = isAnchored ? lacks(lackedIfMatching(pattern)) : NO_FACTS;
  const ifTrue = chosen(isAnchored && !/\.[*+]$/.test(pattern) ? labels : [], facts);
  return testValue(
    bothProofs(ifTrue, proofsOf(labels, hasHost ? HOSTS : facts)),
    proofsOf(labels, lacks(lackedUnlessFound(pattern, isWhole))),
  );
}

/** What is known if it is empty, and if not. A list of errors is a flag for the tests that add to it. */
function emptiness({ state, given: [subject] }: Modelled): [Proofs, Proofs] {
  const { ifTrue = NO_PROOFS, ifFalse = NO_PROOFS } = lengthOf(state, subject)?.test ?? {};
  // What holds of a record that is not null holds of one that is not empty.
  const ifSet = subject.test?.ifTrue ?? NO_PROOFS;
  return [bothProofs(proofsOf(whole(state, subject), HARMLESS), ifFalse), bothProofs(ifTrue, ifSet)];
}

export const GUARDS: Readonly<Record<string, Model>> = {
  equals,
  contains: (modelled) => contains(modelled, 0),
  containsAny,
  indexOf,
  startsWith: (modelled) => startsWith(modelled, false),
  /** By whole names, as a `Path` does. */
  startsWithFolder: (modelled) => startsWith(modelled, true),
  isFolderOf: (modelled) => startsWith({ ...modelled, given: modelled.given.toReversed() }, true),
  endsWith: ({ state, given: [subject, suffix] }) => {
    const hosts = whole(state, subject).filter(({ origin }) => origin.step === HOST || origin.parent?.step === HOST);
    const text = suffix && textOf(state, suffix);
    return testValue(text === undefined || text.startsWith(".") ? chosen(hosts, NO_FACTS) : NO_PROOFS);
  },
  isEmpty: (modelled) => testValue(...emptiness(modelled)),
  isNotEmpty: (modelled) => {
    const [ifEmpty, otherwise] = emptiness(modelled);
    return testValue(otherwise, ifEmpty);
  },
  isAbsolute: ({ state, given }) => testValue(NO_PROOFS, proofsOf(whole(state, given[0]), lacks(ABSOLUTE))),
  has: ({ state, given: [collection, sought = UNKNOWN] }) => {
    const labels = whole(state, sought);
    const names = sought.text === ".." ? select(state, collection, ANY_ELEMENT).labels : [];
    const ifFalse = bothProofs(
      generalised(proofsOf(names, lacks(DOTS))),
      labels.length > 0 ? noneOf(state, sought, choicesOf(state, collection)) : NO_PROOFS,
    );
    return testValue(isTrusted(state, collection, labels) ? chosen(labels) : NO_PROOFS, ifFalse);
  },
  matches: ({ state, given: [subject, pattern] }) => matching(whole(state, subject), pattern?.text, true),
  matchesPattern: ({ state, given: [pattern, subject = UNKNOWN] }) =>
    matching(whole(state, subject), pattern.text, true),
  requireMatch: ({ state, given: [subject, pattern] }) => {
    state.prove(matching(whole(state, subject), pattern?.text, true).test?.ifTrue ?? NO_PROOFS);
    return subject;
  },
  /** With `MULTILINE` its anchors hold at every line. */
  compile: ({ state, given: [pattern, flags], place }) => {
    const text = textOf(state, pattern);
    const isByLine = flags?.name === "MULTILINE" && text !== undefined;
    return isByLine ? { places: [place], labels: pattern.labels, text: `(?m)${text}` } : pattern;
  },
  /** A matcher is its subject, with its pattern for a text. */
  matcher: ({ state, given: [pattern, subject = UNKNOWN], place }) => ({
    places: [place],
    labels: whole(state, subject),
    text: pattern.text,
  }),
  matcherMatches: ({ given: [{ labels, text }] }) => matching(labels, text, true),
  matcherFind: ({ given: [{ labels, text }] }) => matching(labels, text, false),
  group: ({ state, given: [matcher, index] }) => {
    const part = select(state, matcher, `(group ${index?.number ?? index?.text ?? ""}`);
    const lacked = isConstant(matcher.text) ? lackedIfMatching(groupOf(matcher.text, index?.number)) : 0;
    return { places: [], labels: part.labels.map((label) => ({ ...label, lacks: label.lacks | lacked })) };
  },
};

/** The part of a pattern that a group matches, where no other group is nested in it. */
function groupOf(pattern: string, index: number | undefined): string {
  const groups = [...pattern.matchAll(/(?<!\\)\((?!\?[:=!a-z])(?:((?:\\.|[^()\\])*)\))?/g)];
  return (index && groups[index - 1]?.[1]) || pattern;
}
