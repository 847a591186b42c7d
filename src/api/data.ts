/** The library's functions on code and data sets, with their options checked. */
import { z } from "zod";
import { CALLBACK, type OptionShape, optionsOf, TEXT, wholeIn } from "../base/options.js";
import * as clones from "../code/clones/clone.js";
import { TRANSFORM_COUNT } from "../code/clones/transforms.js";
import * as parsing from "../code/source/parse.js";
import { FIELDS } from "../data/import/columns.js";
import * as importing from "../data/import/import.js";
import type { FixChoice } from "../data/mine/fixes.js";
import * as listing from "../data/mine/list-fixes.js";
import * as mining from "../data/mine/mine.js";
import { SPLITS } from "../data/rows.js";
import * as auditing from "../research/audit/audit.js";
import * as exporting from "../research/export/export.js";
import { checked, LANGUAGE, PATHS, SEED, SOURCE_KIND } from "./checked.js";

const SOURCE = { text: z.string(), language: SOURCE_KIND };
const CLONE = optionsOf<clones.CloneOptions>(
  { transforms: z.array(wholeIn(1, TRANSFORM_COUNT)), seed: SEED, everySite: z.boolean() },
  ["transforms", "seed"],
);
const IMPORT = optionsOf<importing.ImportOptions>(
  {
    output: TEXT,
    asPublished: z.boolean(),
    keepComments: z.boolean(),
    keepImports: z.boolean(),
    callees: z.boolean(),
    seed: SEED,
    columns: optionsOf(Object.fromEntries(FIELDS.map((field) => [field, z.string()]))),
    label: z.literal([0, 1]),
    language: LANGUAGE,
    paired: z.boolean(),
    onProgress: CALLBACK,
  },
  ["output"],
);
const FIX_CHOICE: OptionShape<FixChoice> = { commits: z.array(TEXT), list: TEXT, grep: TEXT, range: TEXT };
const LIST = optionsOf<listing.ListFixesOptions>({ ...FIX_CHOICE, project: TEXT, onProgress: CALLBACK });
const MINE = optionsOf<mining.MineOptions>(
  {
    ...FIX_CHOICE,
    output: TEXT,
    keepComments: z.boolean(),
    seed: SEED,
    maxFunctions: wholeIn(1),
    project: TEXT,
    onProgress: CALLBACK,
  },
  ["output"],
);
const AUDIT = optionsOf<auditing.AuditOptions>({ onRows: CALLBACK });
const EXPORT = optionsOf<exporting.ExportOptions>({ output: TEXT, splits: z.array(z.enum(SPLITS)), onRows: CALLBACK }, [
  "output",
]);

export const parseSource: typeof parsing.parseSource = checked("parseSource", SOURCE, z.unknown(), parsing.parseSource);
export const cloneFunction: typeof clones.cloneFunction = checked("cloneFunction", SOURCE, CLONE, clones.cloneFunction);
export const cloneSource: typeof clones.cloneSource = checked("cloneSource", SOURCE, CLONE, clones.cloneSource);
export const importData: typeof importing.importData = checked(
  "importData",
  { paths: PATHS },
  IMPORT,
  importing.importData,
);
export const listFixes: typeof listing.listFixes = checked("listFixes", { path: TEXT }, LIST, listing.listFixes);
export const mineRepository: typeof mining.mineRepository = checked(
  "mineRepository",
  { path: TEXT },
  MINE,
  mining.mineRepository,
);
export const auditDataset: typeof auditing.auditDataset = checked(
  "auditDataset",
  { path: TEXT },
  AUDIT,
  auditing.auditDataset,
);
export const exportDataset: typeof exporting.exportDataset = checked(
  "exportDataset",
  { path: TEXT },
  EXPORT,
  exporting.exportDataset,
);
