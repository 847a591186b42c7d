import { createHash } from "node:crypto";
import { Random } from "../../../base/random.js";
import { literalScrambler } from "./literals.js";
import { CHARACTER, COMMENT, STRING, withoutComments } from "./text.js";

/** New names are drawn from at least this many, which every row shares. */
const NAME_POOL = 100;

/** Gives texts with the same names and literals replaced alike in all of them. Comments and lines stay as they are. */
export type Disguise = (texts: readonly string[], types: readonly string[]) => string[];

/**
 * `telling` is the source of a pattern for whole names that give the label away. Numbering them in order would keep
 * the leak, as the flawed buffer is always declared first. So the choices are random, seeded by the code with those
 * names numbered: copies that differ only in such names stay copies, and de-duplication finds them.
 */
export function disguiser(telling: string): Disguise {
  const pieces = new RegExp(String.raw`${COMMENT}|${CHARACTER}|(${STRING})|\b(${telling})\b`, "g");
  return (texts, types) => {
    const numbers = new Map<string, number>();
    const canonical = withoutComments(texts.join("\n")).replace(pieces, (piece, _literal, name) => {
      if (name === undefined) return piece;
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      return `$${numbers.get(name)}`;
    });
    const random = new Random(createHash("sha256").update(canonical.replace(/\s+/g, "")).digest().readInt32LE());

    const taken = new Set<number>();
    while (taken.size < numbers.size) taken.add(random.below(NAME_POOL + 2 * numbers.size));
    const drawn = [...taken];
    const scramble = literalScrambler(canonical, random);
    return texts.map((text) =>
      text.replace(pieces, (piece, literal, name) => {
        if (literal !== undefined) return scramble(literal);
        if (name === undefined) return piece;
        return `${types.includes(name) ? "Type" : "name"}${drawn[numbers.get(name) ?? 0]}`;
      }),
    );
  };
}
