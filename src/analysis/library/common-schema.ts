import { z } from "zod";
import { DANGERS, NUMBER_TYPE_NAMES } from "./vocabulary.js";

/** What the sections of a library file have in common. */

const index = z.int().min(0);
const factors = z.union([index, z.array(index)]);
/** An argument's number or several, `"2+"` for that and all later ones, or `"this"`. */
const subject = z.union([
  index,
  z.array(index),
  z.string().regex(/^(\d+\+|this)$/, 'expected a number, "N+" or "this"'),
]);
const danger = z.enum(DANGERS);
const dangers = z.union([z.literal("all"), z.array(danger)]);
const span = z.strictObject({ at: index, count: factors.optional() });

const rule = z
  .strictObject({
    todo: z.string(),
    source: z.enum(["remote", "local", "random", "decoded"]),
    /** It is no source when its first argument is a constant that starts with one of these. */
    trusts: z.array(z.string()),
    into: subject,
    sinks: z.partialRecord(danger, subject),
    sanitises: dangers,
    returns: z.string(),
    value: z.enum([
      ..."same number length size count clean part abs sqrt min max failed present".split(" "),
      ..."elements filter resource property loads wraps".split(" "),
    ]),
    range: z.tuple([z.number(), z.number()]),
    mutates: z.boolean(),
    collection: z.enum(["add", "put", "get", "last", "remove", "reorder"]),
    algorithm: z.enum(["cipher", "hash"]),
    flaw: z.enum(["weak-cipher", "weak-hash", "weak-random"]),
    unsafe: z.boolean(),
    secures: z.union([z.literal(true), index]),
    needsSecured: z.strictObject({ of: subject, flaw: z.enum(["open-cookie", "xml-entities"]) }),
    allocates: z.strictObject({
      size: factors.optional(),
      duplicates: index.optional(),
      resizes: index.optional(),
      zeroed: z.boolean().optional(),
      stack: z.boolean().optional(),
      managed: z.boolean().optional(),
    }),
    mayFail: z.boolean(),
    frees: index,
    writes: span,
    reads: span,
    strings: z.array(index),
    copies: z.strictObject({ to: index, from: index, count: factors }),
    copiesString: z.strictObject({
      to: index,
      from: index,
      count: index.optional(),
      appends: z.boolean().optional(),
      pads: z.boolean().optional(),
    }),
    fills: z.strictObject({ at: index, count: index, value: index.optional() }),
    formats: z.strictObject({ at: index, to: index.optional(), count: index.optional() }),
    scans: index,
    wide: z.boolean(),
    exits: z.boolean(),
    asserts: z.boolean(),
  })
  .partial();

const validator = z.strictObject({
  of: z.enum(["this", "arguments"]),
  /** The answer that means valid. Without it, either may. */
  passes: z.boolean().optional(),
  clears: dangers,
  /** A literal argument must hold one of these characters, or the test is about something else. */
  mentions: z.string().optional(),
});

const numberType = z.enum(NUMBER_TYPE_NAMES);

/** Each key is one or more names, with spaces between. */
const section = z
  .strictObject({
    calls: z.record(z.string(), rule),
    validators: z.record(z.string(), z.array(validator)),
    constants: z.record(
      z.string(),
      z.union([z.number(), z.literal("local"), z.templateLiteral([numberType, ".", z.enum(["least", "most"])])]),
    ),
    types: z.record(z.string(), numberType),
    supertypes: z.record(z.string(), z.string()),
    annotations: z.record(z.string(), z.enum(["remote", "local"])),
    weakAlgorithms: z.strictObject({ cipher: z.array(z.string()).optional(), hash: z.array(z.string()).optional() }),
  })
  .partial();

export const commonFileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1),
  c: section.optional(),
  java: section.optional(),
});

export type CommonRule = z.infer<typeof rule>;
export type CommonSection = z.infer<typeof section>;
export type CommonFile = z.infer<typeof commonFileSchema>;
