/** Making one text of others. */
import { ABSOLUTE, CLIMBING, DOTS, lackedWithout, lackedWithoutAll, lacking, maskOf, SLASH } from "../characters.js";
import { CHARACTER } from "../evaluate.js";
import {
  changed,
  harmsOf,
  IN_FOLDER,
  isMark,
  JOINED,
  type Label,
  NO_LABELS,
  united,
  withFacts,
  withStep,
} from "../labels.js";
import { derived, elementsAt, select, store, textOf, whole } from "../memory.js";
import { lackedAfterReplacing } from "../patterns.js";
import { ANY_ELEMENT, CONTENT, DECODED } from "../places.js";
import type { State } from "../state.js";
import { concatenated, isConstant, NEXT_ELEMENT, UNSEEN } from "../texts.js";
import { joinAll, NO_PROOFS, numberValue, proofsOf, testValue, textValue, UNKNOWN, type Value } from "../values.js";
import type { Model, Modelled } from "./model.js";

/** A backslash before one of these makes it plain text, in a query, a shell or an expression. */
const ESCAPABLE = "'\"{$`";
/** A shell's single quotes are closed, an apostrophe is spelt, and they are opened again. */
const SHELL_QUOTES: readonly string[] = ["'\\''", `'"'"'`];
const SPECIFIER = /%(?:(\d+)\$)?[-#+ 0,(<]*\d*(?:\.\d+)?([a-zA-Z%])|\{(\d*)(?:,[^}]*)?\}/g;

export function concatenation(state: State, parts: readonly Value[]): Value {
  let [text, labels] = ["", NO_LABELS];
  let last = NO_LABELS;
  const placed: Label[] = [];
  for (const part of parts) {
    const own = textOf(state, part) ?? UNSEEN;
    const isSeparator = own[0] === "/" || own[0] === "\\";
    placed.push(...(isSeparator ? last.map((label) => withFacts(label, { lacks: 0, cleared: IN_FOLDER })) : last));
    const before = text;
    last = whole(state, part).flatMap((label) =>
      label.kind === "unsafe"
        ? []
        : before === ""
          ? label
          : changed(label, { before: concatenated(before, label.before) }),
    );
    text = concatenated(text, own);
  }
  labels = united(labels, [...placed, ...last]);
  return { places: [], labels, text, isLiteral: parts.every((part) => part.isLiteral && state.isUntouched(part)) };
}

/** The arguments as they read in a text. */
export function spelt({ given, call }: Modelled): Value[] {
  return given.map((value, at) => {
    const { kind, bits, isSigned } = call.arguments[at]?.type ?? call.type;
    if (value.number === undefined || kind !== "integer" || bits === 1) return value;
    return textValue(bits === 16 && !isSigned ? String.fromCharCode(value.number) : String(value.number));
  });
}

function format(modelled: Modelled): Value | undefined {
  const { state } = modelled;
  const all = spelt(modelled);
  // A locale may come first.
  const [template, ...rest] = all[0]?.name !== undefined && all[1]?.text !== undefined ? all.slice(1) : all;
  if (!template || !isConstant(template.text))
    return concatenation(state, [template ?? UNKNOWN, textValue(UNSEEN), ...rest]);
  const listed =
    rest.length === 1 && rest[0].places.length === 1
      ? elementsAt(state, rest[0].places[0]).map(([, each]) => each)
      : [];
  const values = listed.length > 1 ? listed : rest;
  const parts: Value[] = [];
  let [from, next] = [0, 0];
  for (const { 0: whole, 1: position, 2: letter, 3: index, index: at } of template.text.matchAll(SPECIFIER)) {
    parts.push(textValue(template.text.slice(from, at)));
    from = at + whole.length;
    if (letter === "%" || letter === "n") continue;
    const value =
      values[Math.min(position ? Number(position) - 1 : index ? Number(index) : next++, values.length - 1)] ?? UNKNOWN;
    parts.push(/[dfxXoeg]/.test(letter ?? "") ? { places: [], labels: value.labels.filter(isMark) } : value);
  }
  return concatenation(state, [...parts, textValue(template.text.slice(from))]);
}

/** A caller knows what stands before each element of its list. */
function inOrder(label: Label): Label {
  const { kind, origin, cleared } = label;
  return kind || origin.step !== ANY_ELEMENT
    ? label
    : changed(label, { origin: origin.parent, cleared: cleared | JOINED });
}

function append(modelled: Modelled): Value {
  const { run, state } = modelled;
  const [builder, ...parts] = spelt(modelled);
  const note = run.step("It is appended to a text.");
  const added = parts.slice(0, 1).map((part) => ({
    ...part,
    text: textOf(state, part),
    places: [],
    labels: whole(state, part).map((label) => withStep(inOrder(label), note)),
  }));
  store(state, builder, CONTENT, concatenation(state, [builder, ...added]));
  return builder;
}

/** A builder of a command, which keeps its words apart. What another function has begun is taken to name the program. */
function addWords(modelled: Modelled, builder: Value, begun: string, words: readonly Value[]): Value {
  const { state } = modelled;
  const text = begun === "" || begun.endsWith(NEXT_ELEMENT) ? begun : begun + NEXT_ELEMENT;
  const start = { places: [], labels: begun === "" ? NO_LABELS : whole(state, builder), text };
  store(
    state,
    builder,
    CONTENT,
    concatenation(state, [start, ...words.flatMap((word) => [word, textValue(NEXT_ELEMENT)])]),
  );
  return builder;
}

function replacing(lackedAfter: (target: string, replacement: string) => number): Model {
  return (modelled) => {
    const { state } = modelled;
    const [subject, target, replacement] = spelt(modelled);
    if (!replacement) return undefined;
    // What takes the place of dangerous text is harmless, unless it is input.
    const to = replacement.text ?? (replacement.labels.length === 0 ? "" : undefined);
    // Only the platform's separator is replaced by itself, and that matters where it is a backslash.
    const from = target.text === "/" && to === "/" ? "\\" : target.text;
    const lacks = isConstant(from) && isConstant(to) ? lackedAfter(from, to) : 0;
    const restores = (to === "/" || to === "../") && from !== undefined && !/^[\\/[\]+{},\d]*$/.test(from);
    const turnsBackslashes = to === "/" && from?.includes("\\");
    const own = whole(state, subject).map((label) => {
      const climbs = turnsBackslashes && (label.lacks & DOTS) === CLIMBING;
      return withFacts(restores || climbs ? derived(state, label, `${DECODED}replace`) : label, { lacks, cleared: 0 });
    });
    // Into a template, at the first place that it can go.
    const template = textOf(state, subject) ?? UNSEEN;
    const at = isConstant(from) ? template.indexOf(from.replaceAll("\\", "")) : -1;
    const added = concatenation(state, [textValue(at < 0 ? UNSEEN : template.slice(0, at)), replacement]).labels;
    return { places: [], labels: united(own, added), text: at > 0 ? template.slice(0, at) + UNSEEN : undefined };
  };
}

function lackedAfterPlain(target: string, replacement: string): number {
  if (target.length > 1 && target !== "..") return 0;
  const isEscaped =
    (ESCAPABLE.includes(target) && replacement === `\\${target}`) ||
    (/^['"]$/.test(target) && replacement === target + target) ||
    (target === "'" && SHELL_QUOTES.includes(replacement));
  const entity = replacement.replace(/^&#?\w+;$/, "");
  return lackedWithout(target) & (isEscaped ? -1 : ~lacking(maskOf(entity)));
}

export const STRINGS: Readonly<Record<string, Model>> = {
  concat: (modelled) => concatenation(modelled.state, spelt(modelled)),
  format,
  append,
  newBuilder: (modelled) => {
    const { state, call, place } = modelled;
    const builder = { places: [place], labels: NO_LABELS };
    store(
      state,
      builder,
      CONTENT,
      concatenation(
        state,
        spelt(modelled).filter((_, at) => call.arguments[at].type.kind !== "integer"),
      ),
    );
    return builder;
  },
  newWords: (modelled) => addWords(modelled, { places: [modelled.place], labels: NO_LABELS }, "", modelled.given),
  addWords: (modelled) => {
    const [builder, ...words] = modelled.given;
    const begun = textOf(modelled.state, builder);
    return addWords(modelled, builder, begun === undefined || begun[0] === UNSEEN ? "a program" : begun, words);
  },
  join: (modelled) => {
    const [separator, ...parts] = modelled.given;
    return concatenation(
      modelled.state,
      parts.length === 1
        ? [{ ...parts[0], text: undefined }]
        : parts.flatMap((part, at) => (at === 0 ? part : [separator, part])),
    );
  },
  setLength: ({ state, given: [builder, length] }) => {
    if (length?.number === 0) store(state, builder, CONTENT, textValue(""));
    return UNKNOWN;
  },
  matcherReplace: (modelled) => {
    const [matcher, replacement] = modelled.given;
    const given = [{ ...matcher, text: undefined }, { ...UNKNOWN, text: matcher.text }, replacement];
    return STRINGS.replaceAll({ ...modelled, given });
  },
  replace: replacing(lackedAfterPlain),
  /** By two lists, of texts and of what takes their places. */
  replaceEach: (modelled) => {
    const { state, given } = modelled;
    const [targets, replacements] = [given[1], given[2]].map(
      (list = UNKNOWN) => select(state, list, ANY_ELEMENT).choices,
    );
    if (!targets || targets.length !== replacements?.length) return undefined;
    const lacks = targets.reduce((mask, target, at) => mask | lackedAfterPlain(target, replacements[at]), 0);
    return { places: [], labels: whole(state, given[0]).map((label) => withFacts(label, { lacks, cleared: 0 })) };
  },
  replaceChars: replacing((targets, replacement) => lackedWithoutAll([...targets]) & ~lacking(maskOf(replacement))),
  /** Its pieces are the elements of what it gives. */
  split: ({ state, given: [subject = UNKNOWN], call }) => select(state, subject, `(split ${call.site.line}`),
  replaceAll: replacing((pattern, replacement) => {
    if (/^\\\\\$[01]$/.test(replacement)) return lackedAfterReplacing(pattern, "") & maskOf(ESCAPABLE);
    const plain = /^\\?(.)$/s.exec(pattern)?.[1];
    const isPlain = plain !== undefined && (pattern.length === 2 ? /\W/.test(plain) : plain !== ".");
    return isPlain
      ? lackedAfterPlain(plain, replacement.replace(/\\(.)/g, "$1"))
      : lackedAfterReplacing(pattern, replacement);
  }),
  charAt: ({ state, given: [subject, index], call }) => {
    const text = textOf(state, subject);
    if (isConstant(text) && index.number !== undefined && index.number < text.length)
      return numberValue(text.charCodeAt(index.number));
    const { value } = call.arguments[1];
    const character = select(
      state,
      subject,
      `${CHARACTER} ${value.op === "register" ? value.register : `at ${index.number}`}`,
    );
    return { places: [], labels: united(character.labels, index.labels.filter(isMark)) };
  },
  /** The keys of a bean's JSON are its fields, so none of them names a class. */
  serialise: ({ state, given, call, place }) => {
    const bean = given.find((_, at) => call.arguments[at].holds === "own");
    if (!bean) return undefined;
    const facts = { lacks: 0, cleared: harmsOf(["object"]) };
    return {
      places: [place],
      labels: whole(state, bean).map((label) => withFacts(derived(state, label, "(json"), facts)),
    };
  },
  same: ({ given }) => given[0] ?? UNKNOWN,
  either: ({ given }) => joinAll(given),
  /** A name without its folders. */
  baseName: ({ state, given }) => {
    const name = select(state, given[0] ?? UNKNOWN, "(name");
    return {
      places: name.places,
      labels: name.labels.map((label) =>
        changed(withFacts(label, { lacks: SLASH | DOTS | ABSOLUTE, cleared: 0 }), { before: "" }),
      ),
    };
  },
  substring: ({ state, given: [subject, start, end], call }) => {
    const text = textOf(state, subject);
    if (isConstant(text) && start?.number !== undefined && (!end || end.number !== undefined))
      return textValue(text.slice(start.number, end?.number));
    const part = select(state, subject, `(substring ${call.site.line}:${call.site.column}`);
    const lacks = lackedWithout(start?.name?.startsWith("after ") ? start.name.slice(6) : "");
    const isExtension = start?.name === "after .";
    const facts = { lacks: isExtension ? DOTS : lacks | (lacks & SLASH ? DOTS : 0), cleared: 0 };
    return {
      places: [],
      labels: part.labels.map((label) =>
        withFacts(changed(label, { lacks: label.lacks & (label.lacks & SLASH ? -1 : ~ABSOLUTE) }), facts),
      ),
    };
  },
  afterLast: (modelled) => {
    const [subject] = modelled.given;
    return STRINGS.substring({ ...modelled, given: [subject, STRINGS.lastIndexOf(modelled) as Value] });
  },
  /** Its result is named for what a text cut there lacks. */
  lastIndexOf: (modelled) => {
    const [subject, sought] = spelt(modelled);
    if (!isConstant(sought?.text)) return UNKNOWN;
    const absent = proofsOf(whole(modelled.state, subject), { lacks: lackedWithout(sought.text), cleared: 0 });
    return { ...testValue(NO_PROOFS, absent, -1), name: `after ${sought.text}` };
  },
  /** The later of two indexes is at least that of the last slash. */
  max: ({ given }) => given.find(({ name }) => name === "after /"),
};
