import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { kindOfPath } from "../../code/source/files.js";
import { isPartOfProject } from "../files/discover.js";
import { FAIL_LEVELS } from "../files/fail-levels.js";
import { readJson } from "../files/json-file.js";
import { ROLES } from "../files/rule-names.js";
import { validate } from "../files/validate.js";
import type { ScanResult, ShardStamp } from "../types.js";
import { emptySummary, listing, resultOf } from "./collector.js";
import { HIDINGS } from "./hiding.js";
import { withoutUsed } from "./leftovers.js";
import { VERDICTS } from "./marks-format.js";

type ShardReport = ScanResult & { readonly shard: ShardStamp };

const count = z.int().min(0);
const text = z.string();
// Reports show the source at these paths.
const source = text.refine(kindOfPath, "not the name of a source file");
const severity = z.enum(["high", "medium", "low"]);
const place = z.object({ path: text.refine(isPartOfProject, "not the name of a source file"), line: count });
const key = z.object({
  ...Object.fromEntries(
    ["path", "function", "statement", "source", "sink", "steps", "context"].map((name) => [name, text]),
  ),
  cwe: text.nullable(),
  copy: count.optional(),
  entry: count.optional(),
});
const mark = z.object({ verdict: z.enum(VERDICTS), note: text.optional() });
const finding = z.object({
  cwe: text.regex(/^CWE-\d+$/).nullable(),
  // The first release had neither.
  rule: text.nullable().optional(),
  score: z.number().optional(),
  title: text,
  severity,
  line: count,
  column: count,
  fingerprint: text,
  steps: z.array(place.extend({ message: text })),
  fix: text.nullable(),
  trust: z.object({
    scoreWithout: z.number().optional(),
    assumed: z.array(text).optional(),
    record: z.object({ read: count, true: count }).optional(),
  }),
  explanation: z.object({ by: text, statements: z.array(place.extend({ weight: z.number() })) }).optional(),
  keys: z.array(key).min(1).optional(),
  mark: mark.optional(),
  hidden: z.object({ by: z.enum(HIDINGS), comment: place.optional() }).optional(),
});
const scanned = z.object({
  path: source,
  name: text,
  startLine: count,
  endLine: count,
  parse: z.enum(["full", "partial"]),
  score: z.number(),
  flagged: z.boolean(),
  role: z.enum(ROLES).optional(),
  aside: z.boolean().optional(),
  statements: z.array(z.object({ node: count, line: count, endLine: count, column: count, weight: z.number() })),
  findings: z.array(finding),
  note: text.optional(),
});
const counts = [
  "files",
  "functions",
  "partial",
  "flagged",
  "suppressed",
  "baselined",
  "preexisting",
  "excluded",
] as const;
const laterCounts = [
  "ignoredFiles",
  "ignoredFolders",
  "cut",
  "inactive",
  "markedFalse",
  "accepted",
  "turnedOff",
] as const;
const notices = z.array(z.object({ path: text, line: count.optional(), message: text }));
const shardReport = z.object({
  schemaVersion: z.literal(1),
  model: z.object({ name: text, hash: text }),
  shard: z
    .object({
      index: count.min(1),
      count,
      source: text,
      settings: text,
      top: count.optional(),
      all: z.boolean().optional(),
      usedComments: z.array(text).optional(),
    })
    .refine((shard) => shard.index <= shard.count, "its number is past the last"),
  diff: z
    .object({
      notices,
      base: z.object({ failOn: z.enum(FAIL_LEVELS), strict: z.boolean() }).optional(),
    })
    .optional(),
  marks: z
    .object({ path: text, relativeTo: z.enum(["repository", "file"]), entries: z.array(key.extend(mark.shape)) })
    .optional(),
  summary: z.object({
    severities: z.record(severity, count),
    inTests: z.record(severity, count).optional(),
    ...Object.fromEntries(counts.map((key) => [key, count])),
    // The first release counted none of these.
    ...Object.fromEntries(laterCounts.map((key) => [key, count.optional()])),
    unsupported: z.record(text, count).optional(),
  }),
  skipped: z.array(z.object({ path: text, name: text.optional(), line: count.optional(), reason: text })),
  notices: notices.optional(),
  functions: z.array(scanned),
  hidden: z.array(scanned).optional(),
});

function readShard(path: string): ShardReport {
  // Not as a source file, since a report may be larger than any of those.
  const stored = readJson(path, () => legacyHookDecode(readFileSync(path), "utf-8"));
  if (Object(stored).shard === undefined) {
    throw new UserError(`${path} is not a shard's report; make one with scan --shard I/N --format json`);
  }
  validate(shardReport, stored, path, "a whole report of a shard");
  const report = stored as ShardReport;
  const functions = report.functions.map((listed) => ({
    ...listed,
    findings: listed.findings.map((each) => ({ ...each, rule: each.rule ?? null, score: each.score ?? listed.score })),
  }));
  return { ...report, functions, summary: { ...emptySummary(), ...report.summary } };
}

function differenceOf(a: ShardReport, b: ShardReport): string | undefined {
  if (a.shard.count !== b.shard.count) return `one of ${b.shard.count} shards, not of ${a.shard.count}`;
  if (a.model.hash !== b.model.hash) return "from another model";
  if (a.shard.source !== b.shard.source) return "from other source files, or from another working directory";
  if (a.shard.settings !== b.shard.settings) return "from other options, or from another version of vulnlens";
  return undefined;
}

/** The result of a whole scan, from the JSON reports of all its shards in any order. */
export function mergeShards(paths: readonly string[]): ScanResult {
  if (paths.length === 0) throw new UserError("there are no shards to merge");
  const reports = paths.map(readShard);
  const [{ model, shard }] = reports;
  const seen = new Map<number, string>();
  for (const [at, report] of reports.entries()) {
    const difference = differenceOf(reports[0], report);
    if (difference) throw new UserError(`${paths[at]} does not belong with ${paths[0]}: it is ${difference}`);
    const { index } = report.shard;
    if (seen.has(index))
      throw new UserError(`${seen.get(index)} and ${paths[at]} are both shard ${index}/${shard.count}`);
    seen.set(index, paths[at]);
  }
  if (seen.size < shard.count) {
    let missing = 1;
    while (seen.has(missing)) missing++;
    const more = shard.count - seen.size - 1;
    throw new UserError(`shard ${missing}/${shard.count} is missing${more > 0 ? `, and ${more} more` : ""}`);
  }
  const summary = emptySummary();
  for (const report of reports) {
    for (const key of [...counts, ...laterCounts]) summary[key] += report.summary[key];
    // Only the first shard has any.
    Object.assign(summary.unsupported, report.summary.unsupported);
    for (const group of ["severities", "inTests"] as const)
      for (const key of severity.options) summary[group][key] += report.summary[group][key];
  }
  const all = reports.flatMap((report) => report.functions);
  // The first release's shards do not say whether they list all functions.
  const functions = listing(all, summary, { top: shard.top, all: shard.all ?? all.some(({ flagged }) => !flagged) });
  const skipped = reports.flatMap((report) => report.skipped);
  const diff = reports[0].diff && {
    ...reports[0].diff,
    notices: reports.flatMap((report) => report.diff?.notices ?? []),
  };
  const { marks } = reports[0];
  const used = new Set(reports.flatMap((report) => report.shard.usedComments ?? []));
  const notices = withoutUsed(
    reports.flatMap((report) => report.notices ?? []),
    used,
  );
  const hidden = reports[0].hidden && reports.flatMap((report) => report.hidden ?? []);
  return { ...resultOf(model, summary, skipped, functions, { diff, notices, hidden }), ...(marks && { marks }) };
}
