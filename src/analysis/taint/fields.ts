/** What a field holds when a function first reads it: what the other code of its class may have left there. */
import type { Field, Global } from "../ir/instructions.js";
import { definitionsIn, type JavaDefinition } from "../ir/java/definitions.js";
import { declarationOf } from "../ir/java/lower-names.js";
import type { FoundField } from "../ir/java/members.js";
import { isString } from "../ir/java/types.js";
import type { JavaLibrary } from "../library/java/library.js";
import { annotationsOf } from "../project/java/annotations.js";
import { changed, labelOf, NO_LABELS, united } from "./labels.js";
import { choicesAmong } from "./memory.js";
import { CONTENT, ELEMENT, FIELD, Place } from "./places.js";
import type { Summary } from "./summary.js";
import type { Value } from "./values.js";

/** A longer value is a table, and no constant. */
const LONGEST_CONSTANT = 200;

const writers: WeakMap<Field | Global, readonly JavaDefinition[]> = new WeakMap();

const ADDS = /^(add|addAll|addElement|addFirst|addLast|append|offer|push|put|putAll|putIfAbsent)$/;

/** A builder, or a collection of texts. One of objects is mostly a cache of the program's own. */
function holdsTexts({ type: { name, parameters } }: FoundField): boolean {
  const last = parameters.at(-1);
  return /^java\.lang\.StringBu/.test(name) || (name.startsWith("java.util.") && (!last || isString(last)));
}

function addsTo({ owner, span }: JavaDefinition, name: string): boolean {
  const { tokens } = owner.file;
  for (let at = span.first; at < span.last; at++)
    if (tokens.text(at) === name && tokens.text(at + 1) === "." && ADDS.test(tokens.text(at + 2))) return true;
  return false;
}

export function writersOf(field: Field | Global): readonly JavaDefinition[] {
  const found = declarationOf(field);
  if (found && !writers.has(field)) {
    const isWriter = (each: JavaDefinition): boolean =>
      each.initialisers[0]?.field === found.syntax ||
      each.assignmentsOf(field.name) > 0 ||
      (holdsTexts(found) && addsTo(each, field.name));
    const isShared = found.isStatic && !found.syntax.modifiers.words.includes("final");
    const owners = isShared ? found.owner.file.allClasses() : [found.owner];
    writers.set(field, owners.flatMap(definitionsIn).filter(isWriter));
  }
  return writers.get(field) ?? [];
}

export function isInputField(field: Field | Global, library: JavaLibrary): boolean {
  const found = declarationOf(field);
  return (
    found !== undefined &&
    annotationsOf(found.syntax.modifiers, found.owner, library).some(({ row }) => row?.source === "remote")
  );
}

/** Nothing but its class's own code can assign it. An annotation may let a framework do so. */
function isClosed({ syntax: { modifiers }, owner }: FoundField): boolean {
  const isBare = modifiers.annotations.length + owner.syntax.modifiers.annotations.length === 0;
  return (
    modifiers.words.includes("final") || (modifiers.words.includes("private") && isBare && owner.members.length === 0)
  );
}

/** A text, or a script or an expression that has been compiled from one. */
function holdsText(found: FoundField, library: JavaLibrary): boolean {
  return isString(found.type) || holdsTexts(found) || (library.classOf(found.type.name)?.isCode ?? false);
}

function isAt({ parent, step }: Place, field: Field | Global): boolean {
  return step === FIELD + field.name && parent?.depth === 0 && parent.root === ("id" in field ? field.id : 0);
}

/** `mayFill` tells whether a writer is worth running for its labels. */
export function initialOf(
  field: Field | Global,
  library: JavaLibrary,
  mayFill: (writer: JavaDefinition, isText: boolean) => boolean,
  summaryOf: (definition: JavaDefinition) => Summary | undefined,
): Value | undefined {
  const found = declarationOf(field);
  if (!found) return undefined;
  const { owner, syntax } = found;
  const origin = new Place(undefined);
  if (isInputField(field, library)) {
    const step = {
      path: owner.file.path,
      line: owner.file.tokens.line(syntax.at),
      message: `\`${field.name}\` comes from a request.`,
    };
    return { places: [], labels: [labelOf(origin, "remote", step)] };
  }
  const all = writersOf(field);
  const isConstant =
    all.length === 1 &&
    all[0].size <= LONGEST_CONSTANT &&
    isClosed(found) &&
    (!all[0].method || syntax.modifiers.words.includes("final"));
  const writes = all.flatMap((writer) =>
    isConstant || mayFill(writer, holdsText(found, library)) ? (summaryOf(writer)?.writes ?? []) : [],
  );
  const values = writes.flatMap(([place, value]) => (isAt(place, field) ? value : []));
  const elements = writes.flatMap(([{ parent, step }, value]) => {
    const isInside = parent && (isAt(parent, field) || values.some(({ places }) => places.includes(parent)));
    return isInside && (step[0] === ELEMENT || step === CONTENT) ? value : [];
  });
  let labels = NO_LABELS;
  for (const label of [...values, ...(holdsTexts(found) ? elements : [])].flatMap((value) => value.labels))
    if (label.kind !== "parameter") labels = united(labels, [changed(label, { origin })]);
  const secures = (definition: JavaDefinition): boolean =>
    definition.mentions(field.name) && (summaryOf(definition)?.secured.some((place) => isAt(place, field)) ?? false);
  if (labels.some(({ kind }) => kind === "unsafe") && definitionsIn(owner).some(secures))
    labels = labels.filter(({ kind }) => kind !== "unsafe");
  const [only] = isConstant && !values[0]?.isWeak ? values : [];
  // An array may be filled elsewhere.
  const isLiteral =
    only?.isLiteral &&
    (only.text !== undefined || (syntax.value !== undefined && syntax.value.last - syntax.value.first > 5));
  const choices = only && choicesAmong(elements);
  return only || labels.length > 0
    ? { places: [], labels, text: only?.text, number: only?.number, name: only?.name, isLiteral, choices }
    : undefined;
}
