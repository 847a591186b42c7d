import { Cell } from "./cell.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { handOn } from "./lifetimes.js";
import { pollute, store, taintOf } from "./memory.js";
import { derived, either, exactly, NOTHING, unknown, type Value } from "./value.js";

/** Lists and maps. Entries are told apart while their positions or keys are constants. */

export type CollectionStep = "add" | "put" | "get" | "last" | "remove" | "reorder";

const COUNT = "#";
const ANY = "*";
const MOST_ENTRIES = 16;

function keyOf(key: Value | undefined): string | undefined {
  return key?.text !== undefined ? `"${key.text}` : key?.isExact ? String(key.low) : undefined;
}

export function startEmpty(frame: Frame, collection: Cell): void {
  frame.analysis.state.set(collection.child(COUNT), exactly(0));
  frame.analysis.state.set(collection.child(ANY), NOTHING);
}

/** Any of a collection's or an array's elements. */
export function anyElement(frame: Frame, collection: Value): Value {
  return derived(taintOf(frame, collection));
}

/** The place of `collection[key]` in C++. */
export function entryOf(frame: Frame, collection: Cell, key: Value, isWrite: boolean): Cell {
  const name = keyOf(key);
  if (name !== undefined && (isWrite || frame.analysis.state.written(collection.child(name))))
    return collection.child(name);
  if (isWrite) forgetPositions(frame, collection);
  const entry = new Cell("heap", collection.name, collection);
  if (!isWrite && name !== undefined) frame.analysis.state.set(entry, anyOf(frame, collection));
  return entry;
}

function anyOf(frame: Frame, collection: Cell): Value {
  const any = frame.analysis.state.written(collection.child(ANY));
  return any && any !== NOTHING && !frame.isJava ? any : derived(frame.analysis.state.get(collection));
}

function forgetPositions({ analysis }: Frame, collection: Cell): void {
  for (const [key, child] of collection.children ?? [])
    if (key !== ANY && analysis.state.written(child)) analysis.state.set(child, undefined);
}

function insert(frame: Frame, collection: Cell, key: string | undefined, item: Value): void {
  const { state } = frame.analysis;
  const isKept =
    key !== undefined && (collection.children?.size ?? 0) < MOST_ENTRIES && collection.storage !== "outside";
  if (isKept) store(frame, collection.child(key), item);
  else forgetPositions(frame, collection);
  if (collection.storage !== "frame") handOn(frame, item);
  const any = state.written(collection.child(ANY));
  if (any) state.set(collection.child(ANY), either(any, item));
  pollute(frame, collection, taintOf(frame, item));
}

export function applyStep(frame: Frame, step: CollectionStep, collection: Cell, values: readonly Value[]): Value {
  const { state } = frame.analysis;
  const size = state.written(collection.child(COUNT));
  const count = size?.isExact ? size.low : undefined;
  const entry = (key: string | undefined): Value | undefined =>
    key === undefined ? undefined : state.written(collection.child(key));
  const item = values.at(-1) ?? unknown(F.RESULT);
  switch (step) {
    case "add":
      insert(frame, collection, values.length === 1 && count !== undefined ? String(count) : undefined, item);
      if (values.length === 1 && count !== undefined) state.set(collection.child(COUNT), exactly(count + 1));
      return unknown(F.RESULT);
    case "put":
      insert(frame, collection, keyOf(values[0]), item);
      if (values.length > 1) pollute(frame, collection, taintOf(frame, values[0]));
      return unknown(F.RESULT);
    case "get":
      return (
        entry(keyOf(values[0])) ??
        (keyOf(values[0]) === undefined ? derived(state.get(collection)) : anyOf(frame, collection))
      );
    case "last":
      return anyOf(frame, collection);
    case "remove":
      if (values.length === 1 && values[0].isExact && count !== undefined && values[0].low < count) {
        const removed = entry(String(values[0].low)) ?? anyOf(frame, collection);
        for (let at = values[0].low; at < count; at++) state.set(collection.child(String(at)), entry(String(at + 1)));
        state.set(collection.child(COUNT), exactly(count - 1));
        return removed;
      }
  }
  forgetPositions(frame, collection);
  state.set(collection.child(ANY), undefined);
  return derived(state.get(collection));
}
