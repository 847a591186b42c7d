import type { Hiding, Notice, ScannedFunction, ScanResult, ScanSummary, Skipped } from "../../scan/types.js";
import { excerpt } from "../common/excerpt.js";
import { findingLines, HIDDEN_AS, hiddenLine, scoreOf } from "../common/finding-text.js";
import { neutralise, type Paint, painter } from "../common/terminal.js";

export interface TextOptions {
  /** Results hold no source, so the lines to show are read again. */
  readonly readSource: (path: string) => Promise<string>;
  readonly colour: boolean;
}

/** The result in a compiler's style, in pieces. */
export async function* scanAsText(result: ScanResult, { readSource, colour }: TextOptions): AsyncGenerator<string> {
  const paint = painter(colour);
  const excerpts = await excerptsOf(result.functions, readSource, paint);
  const firstAside = result.functions.find(({ aside }) => aside);
  for (const listed of result.functions) {
    if (listed === firstAside)
      yield `${paint("bold", "In tests and examples, which fail no run without --fail-on-tests:")}\n\n`;
    const note = listed.note === undefined ? "" : `  (${neutralise(listed.note)})\n`;
    const heads = listed.flagged
      ? listed.findings.flatMap((finding) => findingLines(listed, finding, paint))
      : [noteLine(listed, paint)];
    yield `${heads.join("\n")}\n${excerpts.get(listed)}${note}\n`;
  }
  const hidden = (result.hidden ?? []).flatMap((listed) =>
    listed.findings.map((each) => hiddenLine(listed, each, paint)),
  );
  for (const line of hidden) yield `${line}\n`;
  for (const entry of result.skipped) yield `${skippedLine(entry, paint)}\n`;
  const notices = [...(result.diff?.notices ?? []), ...(result.notices ?? [])];
  for (const notice of notices)
    yield `${placeOf(notice, paint)} ${paint("yellow", "note:")} ${neutralise(notice.message)}\n`;
  yield `${hidden.length + result.skipped.length + notices.length > 0 ? "\n" : ""}${paint("bold", summaryLine(result))}\n`;
}

/** Reads each file once, and holds one at a time. */
async function excerptsOf(
  functions: readonly ScannedFunction[],
  readSource: TextOptions["readSource"],
  paint: Paint,
): Promise<Map<ScannedFunction, string>> {
  const byPath = new Map<string, ScannedFunction[]>(functions.map(({ path }) => [path, []]));
  for (const listed of functions) byPath.get(listed.path)?.push(listed);
  const excerpts = new Map<ScannedFunction, string>();
  for (const [path, inFile] of byPath) {
    // A file that has gone since it was scanned still gets its line numbers and weights.
    const lines = (await readSource(path).catch(() => "")).split(/\r\n?|\n/);
    for (const listed of inFile) excerpts.set(listed, excerpt(listed, lines, paint));
  }
  return excerpts;
}

function noteLine(listed: ScannedFunction, paint: Paint): string {
  const { line, column } = listed.statements[0] ?? { line: listed.startLine, column: 1 };
  const place = paint("bold", `${neutralise(listed.path)}:${line}:${column}:`);
  return `${place} ${paint("dim", "note:")} ${paint("bold", neutralise(listed.name))} is not flagged (${scoreOf(listed)})`;
}

function placeOf({ path, line }: Notice | Skipped, paint: Paint): string {
  return paint("bold", `${neutralise(line === undefined ? path : `${path}:${line}`)}:`);
}

function skippedLine(entry: Skipped, paint: Paint): string {
  const { name, reason } = entry;
  const why = neutralise(name === undefined ? reason : `${name}: ${reason}`);
  return `${placeOf(entry, paint)} ${paint("yellow", "skipped:")} ${why}`;
}

export function summaryLine({ summary, skipped, shard }: ScanResult): string {
  const functions = skipped.filter((entry) => entry.name !== undefined).length;
  return [
    shard && `Shard ${shard.index}/${shard.count}.`,
    `Flagged ${summary.flagged} of ${count(summary.functions, "function")} in ${count(summary.files, "file")};`,
    `${summary.partial} parsed in part.`,
    `Skipped ${count(skipped.length - functions, "path")} and ${count(functions, "function")}.`,
    summary.cut > 0 && `Followed only some paths of ${count(summary.cut, "function")}.`,
    summary.inactive > 0 && `Left out ${count(summary.inactive, "function")} that macros rule out.`,
    asideSentence(summary),
    hiddenSentence(summary),
    summary.excluded > 0 && `Excluded ${count(summary.excluded, "file")}.`,
    ignoredSentence(summary),
    unsupportedSentence(summary),
  ]
    .filter(Boolean)
    .join(" ");
}

function asideSentence({ inTests }: ScanSummary): string | undefined {
  const total = inTests.high + inTests.medium + inTests.low;
  return total > 0 ? `Listed ${count(total, "finding")} in tests and examples apart.` : undefined;
}

/** Counts the findings that are not reported, if there are any. */
export function hiddenSentence(summary: ScanSummary): string | undefined {
  const counts = Object.entries(HIDDEN_AS).map(([key, words]) => ({ words, amount: summary[key as Hiding] }));
  const parts = counts.filter(({ amount }) => amount > 0).map(({ amount, words }) => `${amount} ${words}`);
  const total = counts.reduce((sum, { amount }) => sum + amount, 0);
  return total > 0 ? `Hid ${count(total, "finding")}: ${parts.join(", ")}.` : undefined;
}

function ignoredSentence({ ignoredFiles, ignoredFolders }: ScanSummary): string | undefined {
  const parts = [
    ignoredFiles > 0 && count(ignoredFiles, "file"),
    ignoredFolders > 0 && count(ignoredFolders, "folder"),
  ].filter(Boolean);
  return parts.length > 0 ? `Left out ${parts.join(" and ")} that git ignores.` : undefined;
}

function unsupportedSentence({ unsupported }: ScanSummary): string | undefined {
  const parts = Object.entries(unsupported).map(([extension, files]) => count(files, `${neutralise(extension)} file`));
  return parts.length > 0 ? `Not supported, so not scanned: ${parts.join(", ")}.` : undefined;
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
