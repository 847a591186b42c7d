/** A request's attribute that one method sets, such as a filter's, and another reads. */
import type { JavaDefinition } from "../ir/java/definitions.js";
import { definitionsIn } from "../ir/java/definitions.js";
import { textOf } from "../ir/java/tokens.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import { append } from "../project/memo.js";
import { stepTo } from "./evaluate.js";
import { changed, type Label, NO_LABELS, united } from "./labels.js";
import { Place } from "./places.js";
import type { Summary } from "./summary.js";
import type { Value } from "./values.js";

/** One request runs at a time, so its attributes, its model and its page's are kept together, as a static map is. */
export const ATTRIBUTES = "the request's attributes";
const SETTER = "setAttribute";

/** By a key's text, or its name if it is a constant's. */
export type AttributeWriters = ReadonlyMap<string, readonly JavaDefinition[]>;

export function attributeWriters(classpath: JavaClasspath): AttributeWriters {
  const writers = new Map<string, JavaDefinition[]>();
  for (const path of classpath.filesCalling(SETTER)) {
    classpath.use(path);
    const tokens = classpath.tokensOf(path);
    for (const definition of classpath.fileAt(path).allClasses().flatMap(definitionsIn)) {
      const keys = new Set<string>();
      for (let at = definition.span.first; at < definition.span.last; at++) {
        const key = tokens.text(at) === SETTER ? tokens.find(",", at + 2, tokens.partner(at + 1)) - 1 : -1;
        if (key > at) keys.add(tokens.kind(key) === "string" ? textOf(tokens.text(key)) : tokens.text(key));
      }
      for (const key of keys) append(writers, key, definition);
    }
  }
  return writers;
}

/** The input that a method, run as an entry, leaves under a key. */
export function leftInAttribute({ writes }: Summary, key: Value): readonly Label[] {
  const [origin, wanted] = [new Place(undefined), stepTo(key)];
  const labels = writes.flatMap(([{ root, depth, step }, value]) =>
    root === ATTRIBUTES && depth === 1 && step === wanted ? value.labels.filter(({ kind }) => kind === "remote") : [],
  );
  return united(
    NO_LABELS,
    labels.map((label) => changed(label, { origin })),
  );
}
