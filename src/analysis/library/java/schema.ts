import { z } from "zod";
import { commonFileSchema } from "../common-schema.js";
import { MODEL_NAMES } from "./model-names.js";
import { FLAWS, HARMS, SOURCES } from "./rows.js";

/** The `java` section of a library file. `rows.ts` says what each key means. */

const section = commonFileSchema.shape.java.unwrap();
const base = section.shape.calls.unwrap().valueType;
const place = z.union([z.int().min(0), z.string().regex(/^(\d+\+|this)$/, 'expected a number, "N+" or "this"')]);
const subject = z.union([place, z.array(place)]);
const harm = z.enum([...HARMS, "number"]);
const harms = z.union([z.literal("all"), z.array(harm)]);
const source = z.enum(SOURCES);
const flaw = z.enum(FLAWS);
const flag = z.boolean();

const expression = z.string().refine((text) => {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}, "expected a regular expression");

const row = base
  .extend({
    when: z.record(z.string().regex(/^\d+$/), expression),
    until: z.string().regex(/^\S+ \d\S*$/, 'expected an artifact and a version, such as "snakeyaml 2.0"'),
    lambda: z.array(z.string()),
    source,
    route: z.enum(["resolved", "raw"]),
    receives: subject,
    sinks: z.partialRecord(harm, subject),
    through: subject,
    unsafe: z.union([flag, z.enum(HARMS), flaw]),
    needsSecured: z.strictObject({ of: subject, flaw }),
    confines: z.array(z.enum(HARMS)),
    from: subject,
    into: subject,
    value: z.enum([...base.shape.value.unwrap().options, "host"]),
    sanitises: harms,
    removes: z.string(),
    allows: expression,
    decodes: flag,
    validates: z.strictObject({
      of: subject,
      passes: flag.optional(),
      allows: expression.optional(),
      clears: harms.optional(),
    }),
    flaw,
    model: z.string().refine((name) => MODEL_NAMES.includes(name), "expected the name of a model"),
  })
  .partial();

const annotation = z.strictObject({
  source,
  segment: flag,
  handler: z.enum(["body", "view", "none"]),
  body: flag,
  produces: z.string(),
  neutral: flag,
  query: flag,
});

const field = z.strictObject({ type: z.string(), value: z.union([z.string(), z.number()]), source });

const type = z.strictObject({
  extends: z.string(),
  harmless: flag,
  carries: flag,
  fluent: flag,
  bound: flag,
  setters: flag,
  annotation: annotation.partial(),
  fields: z.record(z.string(), field.partial()),
  methods: z.record(z.string(), z.union([row, z.array(row)])),
});

export const javaSectionSchema = section.extend({
  calls: z.record(z.string(), row).optional(),
  classes: z.record(z.string(), type.partial()).optional(),
});
