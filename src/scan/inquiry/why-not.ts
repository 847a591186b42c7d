import { statSync } from "node:fs";
import { join } from "node:path";
import type { FunctionHazards } from "../../analysis/hazard.js";
import { javaLineProbe } from "../../analysis/probes/java-line.js";
import { lineProbe } from "../../analysis/probes/line.js";
import { isOn, type Remark, Remarks, type Target } from "../../analysis/probes/remarks.js";
import { PRELUDE_PATH } from "../../analysis/project/prelude.js";
import { UserError } from "../../base/errors.js";
import { isJava, readSource } from "../../code/source/files.js";
import type { Token } from "../../code/source/syntax.js";
import { lex } from "../../code/source/tokens/lexer.js";
import { discover, listProject, type SourceFile } from "../files/discover.js";
import { exclusionsFor, IGNORE_FILE } from "../files/exclusions.js";
import { fromFolder } from "../files/root.js";
import { withConfig } from "../files/with-config.js";
import { resolvePlan } from "../pipeline/plan.js";
import type { TracedFile } from "../pipeline/traced-project.js";
import type { ScanOptions } from "../types.js";
import { traceCallers } from "./callers.js";
import { type Fate, fatesOf } from "./fates.js";
import { hazardsAt, type ScoredHazard } from "./hazards.js";
import { openProbed } from "./probing.js";

export type { Remark };

/** A hazard that starts, ends or is placed at the line. */
export interface LineHazard extends ScoredHazard, Fate {}

/** Paths are from the working directory. */
export interface WhyNot {
  readonly schemaVersion: 1;
  readonly path: string;
  readonly line: number;
  /** Of the function that holds the line. */
  readonly name: string | null;
  readonly isReported: boolean;
  /** What concerns the whole file or function. */
  readonly notes: readonly string[];
  readonly hazards: readonly LineHazard[];
  readonly remarks: readonly Remark[];
}

/** The lines that round or square brackets tie to this one, as in a call whose arguments are wrapped. */
function linesAround(tokens: readonly Token[], line: number): Omit<Target, "path"> {
  let [first, last] = [line, line];
  const open: Token[] = [];
  for (const token of tokens) {
    if (/^[([{]$/.test(token.text)) open.push(token);
    else if (token.text === "}") while (open.length > 0 && open.pop()?.text !== "{");
    else if (/^[)\]]$/.test(token.text) && open.at(-1)?.text !== "{") {
      const start = open.pop() ?? token;
      const holdsBlock = (): boolean =>
        tokens.some(({ text, offset }) => text === ";" && offset > start.offset && offset < token.offset);
      if (start.line <= line && line <= token.line && start.line < token.line && !holdsBlock())
        [first, last] = [Math.min(first, start.line), Math.max(last, token.line)];
    }
  }
  return { first, last };
}

function exclusionOf({ path, real }: SourceFile, options: ScanOptions): string | undefined {
  if (!exclusionsFor([path], options).has(real)) return undefined;
  return exclusionsFor([path], options, () => undefined).has(real)
    ? "The file is left out by the `exclude` setting."
    : `The file is left out by a ${IGNORE_FILE}.`;
}

function whyUnanalysed({ functions, skipped, uncovered }: TracedFile, line: number): string {
  const before = [
    ...functions.map(({ startLine }) => ({ line: startLine, why: undefined })),
    ...skipped.map(({ name, line, reason }) => ({
      line,
      why: `It follows the start of ${name}, which was skipped: ${reason}.`,
    })),
    ...uncovered.map(({ name, startLine, reason }) => ({
      line: startLine,
      why: `It follows the start of ${name}, which ${reason === "limit" ? "needs more configurations than are tried" : "the macros in force rule out"}.`,
    })),
  ].filter((each) => each.line <= line);
  const why = before.sort((a, b) => a.line - b.line).at(-1)?.why;
  return `The line is in no function that was analysed.${why ? ` ${why}` : ""}`;
}

function notesOn({ isPartial, isCut }: FunctionHazards, leftOut: number): string[] {
  return [
    isPartial && "Some of the function's text was not understood, and counts as unknown code.",
    isCut && "Only some of the function's paths and calls were followed.",
    leftOut > 0 && `${leftOut} further files name this function or its callers. Their hazards are not listed here.`,
  ].filter((note) => note !== false);
}

/** Says why a scan with these options does not report a line. It analyses the line's file and its callers' anew. */
export async function whyNot(file: string, line: number, given: ScanOptions = {}): Promise<WhyNot> {
  const options = withConfig(given);
  const { files, skipped } = await discover([file]);
  const [source] = files;
  if (statSync(file).isDirectory()) throw new UserError(`${file} is a folder, not a file`);
  const silent = {
    schemaVersion: 1,
    path: source?.path ?? file,
    line,
    name: null,
    isReported: false,
    hazards: [],
    remarks: [],
  } as const;
  if (!source) return { ...silent, notes: [`The file is not scanned: ${skipped[0]?.reason ?? "it holds no source"}.`] };
  const text = await readSource(source.path);
  const length = text.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/).length;
  if (!Number.isInteger(line) || line < 1 || line > length)
    throw new UserError(`${file} has lines 1 to ${length}, and no line ${line}`);
  const exclusion = exclusionOf(source, options);
  if (exclusion) return { ...silent, notes: [exclusion] };

  const tokens = source.language === "jsp" ? [] : lex(text, isJava(source.language) ? "java" : "cpp").tokens;
  // The probes read the path only when they run, and by then the project's root is known.
  const target = { path: "", ...linesAround(tokens, line) };
  const found = new Remarks();
  const probes = { checkers: [lineProbe(target, found)], javaCheckers: [javaLineProbe(target, found)] };
  const codebase = await openProbed([file], files, options, probes);
  const { root } = codebase;
  const project = codebase.projectFor(source.language);
  target.path = codebase.pathOf(source.real);
  if (root === undefined || !project?.has(target.path))
    throw new UserError(`${file} lies outside its project's root; name one with --root`);
  const isIgnored = !(await listProject(root, Infinity))?.includes(source.real);
  const notes = isIgnored ? ["Git ignores the file, so a scan leaves it out unless it is named."] : [];
  const traced = project.trace(target.path);
  const holder = traced.functions.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
  if (!holder) return { ...silent, notes: [...notes, whyUnanalysed(traced, line)] };

  const paths = codebase.files.map((real) => codebase.pathOf(real));
  const callers = traceCallers(project, paths, [target.path, traced], holder);
  const shown = <Place extends { path: string }>(place: Place): Place => ({
    ...place,
    path: place.path === target.path ? source.path : fromFolder(process.cwd(), join(root, place.path)),
  });
  const plan = await resolvePlan(options, async () => codebase);
  const touching = await hazardsAt(target, callers.files, project, plan);
  const drafts = touching.map((draft) => ({ ...shown(draft), steps: draft.steps.map(shown) }));
  const fates = await fatesOf(drafts, { ...given, root });
  const hazards = drafts.map((draft, at) => ({ ...draft, ...fates[at] })).sort((a, b) => b.score - a.score);
  const remarks = found.all
    .sort((a, b) => Number(isOn(target, b)) - Number(isOn(target, a)))
    .map((remark) => ({
      ...shown(remark),
      because: remark.because.filter(({ path }) => path !== PRELUDE_PATH).map(shown),
    }));
  notes.push(...notesOn(holder, callers.leftOut));
  if (hazards.length === 0)
    notes.push(
      remarks.length > 0 ? "It has no hazard." : "It has no hazard, and does nothing that a rule was seen to check.",
    );
  return {
    ...silent,
    name: holder.name,
    isReported: hazards.some(({ status }) => status === "reported"),
    notes,
    hazards,
    remarks,
  };
}
