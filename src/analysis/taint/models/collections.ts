/** Arrays, collections, maps, streams and `Optional`. A short list is followed element by element, and a map by key. */
import { lookUp } from "../escapers.js";
import { generalised, stepTo } from "../evaluate.js";
import { NO_LABELS, VOUCHED } from "../labels.js";
import { elementsAt, select, store, storedAt, whole } from "../memory.js";
import { ANY_ELEMENT, CONTENT, ELEMENT, FIELD, KEYS, LENGTH, type Place } from "../places.js";
import type { State } from "../state.js";
import {
  bothProofs,
  join,
  joinAll,
  NO_PROOFS,
  numberValue,
  proofsOf,
  testValue,
  UNKNOWN,
  type Value,
} from "../values.js";
import type { Model, Modelled } from "./model.js";

const LONGEST_LIST = 16;

/** A length that is not known, but is not 0. */
const SOME: Value = { ...UNKNOWN, test: { ifTrue: NO_PROOFS, ifFalse: undefined, falseAt: 0 } };

export function lengthOf(state: State, { places }: Value): Value | undefined {
  return places.length === 1 ? storedAt(state, places[0], LENGTH) : undefined;
}

/** Its elements in order, if all are known. */
export function listIn(state: State, list: Value): Value[] | undefined {
  const [{ places }, length] = [list, lengthOf(state, list)];
  if (length?.number === undefined || length.isWeak || storedAt(state, places[0], ANY_ELEMENT)) return undefined;
  if (elementsAt(state, places[0]).length !== length.number) return undefined;
  return Array.from({ length: length.number }, (_, at) => storedAt(state, places[0], ELEMENT + at) ?? UNKNOWN);
}

function empty(state: State, place: Place): void {
  for (const [step] of elementsAt(state, place)) state.put(place.child(step), undefined);
  for (const step of [KEYS, CONTENT]) if (storedAt(state, place, step)) state.put(place.child(step), undefined);
}

function setList(state: State, list: Value, items: readonly Value[]): Value {
  empty(state, list.places[0]);
  for (const [at, item] of items.entries()) store(state, list, at < LONGEST_LIST ? ELEMENT + at : ANY_ELEMENT, item);
  store(state, list, LENGTH, numberValue(Math.min(items.length, LONGEST_LIST)));
  return list;
}

function listOf({ state, place }: Modelled, items: readonly Value[]): Value {
  return setList(
    state,
    { places: [place], labels: NO_LABELS, isLiteral: items.every((item) => item.isLiteral) },
    items,
  );
}

/** A collection whose elements are in no known order. */
function holding(modelled: Modelled, items: readonly Value[]): Value {
  const made = listOf(modelled, []);
  for (const item of items) store(modelled.state, made, ANY_ELEMENT, item);
  return { ...made, isLiteral: false };
}

/** Changes a list by `edit` where its elements are known. Otherwise any of them may now be anywhere. */
function edited(
  state: State,
  list: Value,
  added: readonly Value[],
  edit: (items: Value[]) => unknown,
  moves: boolean,
): void {
  const items = listIn(state, list);
  if (items && edit(items) !== false) setList(state, list, items);
  else {
    for (const item of moves ? [select(state, list, ANY_ELEMENT), ...added] : added)
      store(state, list, ANY_ELEMENT, item);
    if (lengthOf(state, list)?.test) store(state, list, LENGTH, added.length > 0 ? SOME : UNKNOWN);
  }
}

/** All that it holds has been stored in sight. */
function isMadeEmpty(state: State, place: Place): boolean {
  return storedAt(state, place, LENGTH) !== undefined;
}

function isIndexed({ call }: Modelled): boolean {
  return call.arguments[1]?.type.kind === "integer";
}

function get({ run, state, given: [holder, key = UNKNOWN] }: Modelled): Value {
  lookUp(run, key.labels);
  const found = select(state, holder, stepTo(key));

  // A key that a table of the program's has is one of a few.
  const isTable = key.labels.length > 0 && !found.test && whole(state, holder).length === 0;
  return isTable
    ? {
        ...found,
        test: { ifTrue: proofsOf(key.labels, { lacks: 0, cleared: VOUCHED }), ifFalse: NO_PROOFS, falseAt: 0 },
      }
    : found;
}

function put(modelled: Modelled, isWeak: boolean): Value {
  const { state, given } = modelled;
  const [map, key = UNKNOWN, value = UNKNOWN] = given;
  store(state, map, stepTo(key), value, isWeak);
  if (key.labels.length > 0) store(state, map, KEYS, key, true);
  return isWeak ? get(modelled) : UNKNOWN;
}

function element({ state, given }: Modelled, at: number = 0): Value {
  return select(state, given[at] ?? UNKNOWN, ANY_ELEMENT);
}

/** One array given for a variable number of arguments is those arguments. */
function itemsOf(modelled: Modelled, first: number): readonly Value[] {
  const { state, given, call } = modelled;
  if (given.length !== first + 1 || call.arguments[first].holds !== "array") return given.slice(first);
  return listIn(state, given[first]) ?? [element(modelled, first)];
}

/** The search ends at the first element whose test gives `ending`, and gives `otherwise` if there is none. */
function quantified(ending: boolean, otherwise: boolean): Model {
  return (modelled) => {
    const { ifTrue = NO_PROOFS, ifFalse = NO_PROOFS } = modelled.given[1]?.test ?? {};
    const [ofOne, ofEach] = ending ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
    const elements = new Map(element(modelled).labels.map(({ origin }) => [origin, true]));
    const ended = new Map([...ofOne].filter(([origin]) => !origin.within(elements)));
    const ofElements = new Map([...ofEach].filter(([origin]) => origin.within(elements)));
    const passed = bothProofs(ofEach, generalised(ofElements));
    return otherwise ? testValue(passed, ended) : testValue(ended, passed);
  };
}

export const COLLECTIONS: Readonly<Record<string, Model>> = {
  newArray: (modelled) => listOf(modelled, modelled.given),
  listOf: (modelled) =>
    modelled.given.length === 1 && modelled.call.arguments[0].holds === "array"
      ? modelled.given[0]
      : listOf(modelled, modelled.given),
  /** Of its last argument, such as a lambda's result. */
  holderOf: (modelled) => holding(modelled, modelled.given.slice(-1)),
  copyOf: (modelled) => {
    const { state, given, call, place } = modelled;
    const [source] = given;
    if (!source || call.arguments[0].type.kind === "integer") return listOf(modelled, []);
    const entries = source.places.flatMap((each) => [
      ...elementsAt(state, each),
      ...[LENGTH, KEYS, CONTENT].flatMap((step) => [[step, storedAt(state, each, step)] as const]),
    ]);
    const copy = { places: [place], labels: source.labels };
    empty(state, place);
    for (const [step, value] of entries) if (value) store(state, copy, step, value, source.places.length > 1);
    return copy;
  },
  mapOf: (modelled) => {
    const { state, given } = modelled;
    const map = holding(modelled, []);
    for (let at = 0; at + 1 < given.length; at += 2)
      put({ ...modelled, state, given: [map, given[at], given[at + 1]] }, false);
    return map;
  },
  add: (modelled) => {
    const { state, given } = modelled;
    const [list, item] = [given[0], given[given.length - 1]];
    const index = given.length === 3 ? given[1].number : undefined;
    const isInserted = given.length === 3;
    edited(
      state,
      list,
      [item],
      (items) => (isInserted && index === undefined ? false : items.splice(index ?? items.length, 0, item)),
      isInserted,
    );
    return list;
  },
  addFirst: ({ state, given: [list, item = UNKNOWN] }) => {
    edited(state, list, [item], (items) => items.unshift(item), true);
    return UNKNOWN;
  },
  addAll: (modelled) => {
    const { state, given } = modelled;
    const [list, other] = [given[0], given[given.length - 1]];
    const added = listIn(state, other);
    edited(
      state,
      list,
      added ?? [element(modelled, given.length - 1)],
      (items) => added !== undefined && items.push(...added),
      false,
    );
    const keys = select(state, other, KEYS);
    if (keys.labels.length > 0 && !added) store(state, list, KEYS, keys, true);
    return list;
  },
  addEach: (modelled) => {
    for (const item of itemsOf(modelled, 1)) store(modelled.state, modelled.given[0], ANY_ELEMENT, item);
    return UNKNOWN;
  },
  putAll: ({ state, given: [map, other = UNKNOWN] }) => {
    const entries = other.places.flatMap((place) => elementsAt(state, place));
    for (const [step, value] of entries) store(state, map, step, value, true);
    const rest = select(
      state,
      { ...other, places: other.places.filter((place) => !isMadeEmpty(state, place)) },
      ANY_ELEMENT,
    );
    if (!other.places.every((place) => isMadeEmpty(state, place)) || rest.labels.length > 0)
      store(state, map, ANY_ELEMENT, rest);
    const keys = select(state, other, KEYS);
    if (keys.labels.length > 0) store(state, map, KEYS, keys, true);
    return UNKNOWN;
  },
  /** What is left is also in the other collection. */
  retain: ({ state, given: [list, other = UNKNOWN] }) => {
    if (list.places.length === 1 && list.labels.length === 0 && whole(state, other).length === 0) {
      empty(state, list.places[0]);
      store(state, list, ANY_ELEMENT, UNKNOWN);
    } else edited(state, list, [], () => false, true);
    return UNKNOWN;
  },
  removeKey: (modelled) => {
    const [
      {
        state,
        given: [map, key = UNKNOWN],
      },
      taken,
    ] = [modelled, get(modelled)];
    if (stepTo(key) !== ANY_ELEMENT) store(state, map, stepTo(key), UNKNOWN);
    return taken;
  },
  /** It fills the array that it is given, if that is long enough. */
  toArray: (modelled) => {
    const [list, array] = modelled.given;
    if (array) store(modelled.state, array, ANY_ELEMENT, element(modelled));
    return list;
  },
  put: (modelled) => put(modelled, false),
  putIfAbsent: (modelled) => put(modelled, true),
  get,
  getOrDefault: (modelled) => join(get(modelled), modelled.given[2] ?? UNKNOWN),
  element,
  /** Of an `Optional`, which throws if it is empty. */
  present: (modelled) => {
    modelled.state.prove(modelled.given[0].test?.ifTrue ?? NO_PROOFS);
    return element(modelled);
  },
  orElse: (modelled) => joinAll([element(modelled), ...modelled.given.slice(1)]),
  remove: (modelled) => {
    const { state, given } = modelled;
    const index = given.length === 1 ? undefined : isIndexed(modelled) ? given[1].number : undefined;
    const taken = given.length === 1 ? element(modelled) : get(modelled);
    if (given[1]?.text === undefined || listIn(state, given[0])?.length)
      edited(state, given[0], [], (items) => index !== undefined && items.splice(index, 1), true);
    return taken;
  },
  take: (modelled) => {
    edited(modelled.state, modelled.given[0], [], () => false, true);
    return element(modelled);
  },
  /** Into a text or a collection, of which either holds all that the stream did. */
  collect: (modelled) => ({
    ...holding(modelled, [element(modelled)]),
    labels: modelled.call.arguments[1]?.holds === "text" ? whole(modelled.state, modelled.given[0]) : NO_LABELS,
  }),
  reorder: ({ state, given: [list] }) => {
    edited(state, list, [], () => false, true);
    return list;
  },
  clear: ({ state, given: [list] }) => (list.places.length === 1 ? setList(state, list, []) : UNKNOWN),
  keys: (modelled) => holding(modelled, [select(modelled.state, modelled.given[0], KEYS)]),
  key: ({ state, given }) => select(state, given[0], KEYS),
  /** An entry is its map: its value is any of the map's, and so is its key. */
  entries: (modelled) => holding(modelled, modelled.given.slice(0, 1)),
  values: (modelled) => holding(modelled, [element(modelled)]),
  flatten: (modelled) => holding(modelled, [element(modelled, modelled.given.length - 1)]),
  concatenate: (modelled) =>
    holding(
      modelled,
      modelled.given.map((_, at) => element(modelled, at)),
    ),
  /** A stream, filtered by a lambda whose test then holds of what is left. */
  filter: (modelled) => {
    const proofs = modelled.given[1]?.test?.ifTrue;
    return proofs?.size ? holding(modelled, [modelled.state.proven(element(modelled), proofs)]) : modelled.given[0];
  },
  anyMatch: quantified(true, false),
  allMatch: quantified(false, true),
  noneMatch: quantified(true, true),
  /** From the first bean to the second, field by field. */
  copyFields: ({ state, given: [from, to = UNKNOWN, ...exceptions] }) => {
    for (const step of from.places.flatMap(({ children }) => [...(children?.keys() ?? [])])) {
      const stored = step[0] === FIELD ? from.places.map((place) => storedAt(state, place, step)) : [];
      const isSure = exceptions.length === 0 && step !== CONTENT && stored.every((each) => each && !each.isWeak);
      if (stored.some(Boolean)) store(state, to, step, select(state, from, step), !isSure);
    }
    return undefined;
  },
  last: ({ given }) => given[given.length - 1],
};
