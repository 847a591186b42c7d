import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../../base/package.js";
import { compareText } from "../../scan/files/order.js";
import type { Notice, ScannedFunction, ScanResult, Skipped } from "../../scan/types.js";
import { sentenceCase } from "../common/cwe.js";
import { Html, html, table } from "../common/html.js";
import { neutralise } from "../common/terminal.js";
import { bareSubject, type ReadSource, SubjectMaker } from "./html-subjects.js";
import type { Row } from "./page/data.js";
import { summaryLine } from "./text.js";

export interface HtmlOptions {
  readonly readSource: ReadSource;
  /** How many of the highest-scoring functions come with their source and graph. */
  readonly mostQuoted?: number;
}

const MOST_QUOTED = 10_000;

/** The result as one page that needs no other file, in pieces. By its policy it runs one script and fetches nothing. */
export async function* scanAsHtml(result: ScanResult, options: HtmlOptions): AsyncGenerator<string> {
  const { readSource, mostQuoted = MOST_QUOTED } = options;
  const [script, style] = ["js", "css"].map((kind) => readFileSync(packagePath("dist", `scan-page.${kind}`), "utf8"));
  const policy = [
    "default-src 'none'",
    `script-src ${digestOf(script)}`,
    `style-src ${digestOf(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  yield html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>vulnlens scan</title>
<style>${new Html(style)}</style>
</head>
<body>
${frameOf(result)}`.markup;
  yield dataBlock("rows", result.functions.flatMap(rowsOf));
  const maker = new SubjectMaker(readSource);
  const unquoted = `Only the ${mostQuoted} highest-scoring functions come with their source and graph.`;
  for (const [at, listed] of [...result.functions.entries()].sort(([, a], [, b]) => compareText(a.path, b.path))) {
    yield dataBlock(`subject-${at}`, at < mostQuoted ? await maker.subjectOf(listed) : bareSubject(listed, unquoted));
  }
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}

function digestOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** With no `<` in it, nothing in the data can end its element. */
function dataBlock(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>\n`;
}

function rowsOf({ name, path, score, startLine, findings }: ScannedFunction, subject: number): Row[] {
  const shared = { subject, name: neutralise(name), path: neutralise(path), score };
  if (findings.length === 0) {
    return [
      {
        ...shared,
        id: `function-${subject}`,
        finding: 0,
        severity: "none",
        cwe: null,
        title: "Not flagged",
        line: startLine,
      },
    ];
  }
  return findings.map(({ fingerprint: id, severity, cwe, title, line, score }, finding) => ({
    ...shared,
    ...{ id, finding, severity, cwe, line, score },
    title: sentenceCase(title),
  }));
}

function placeOf(path: string, line: number | undefined): string {
  return line === undefined ? path : `${path}:${line}`;
}

function skippedList(skipped: readonly Skipped[]): Html {
  if (skipped.length === 0) return html`<p>Nothing was skipped.</p>`;
  const rows = skipped.map(({ path, line, name = "", reason }) => [placeOf(path, line), name, reason].map(neutralise));
  return table(["Place", "Function", "Reason"], rows, 3);
}

function noticeList(notices: readonly Notice[] = []): Html {
  if (notices.length === 0) return html``;
  const rows = notices.map(({ path, line, message }) => [placeOf(path, line), message].map(neutralise));
  return html`<details id="notices" open><summary>To review (${notices.length})</summary>${table(["Place", "Note"], rows, 2)}</details>`;
}

function frameOf(result: ScanResult): Html {
  return html`<header>
<h1>vulnlens scan</h1>
<p id="summary">${summaryLine(result)} Model ${neutralise(result.model.name)} <code>${result.model.hash.slice(0, 8)}</code>.</p>
<button type="button" id="theme">Light or dark</button>
</header>
<noscript><p>This report needs its script. Allow it, or scan with <code>--format text</code>.</p></noscript>
<main>
<section id="list" aria-label="Findings">
<div class="filters" role="search">
<input type="search" id="search" aria-label="Filter by file, function or weakness" placeholder="Filter by file, function or weakness">
<select id="severity" aria-label="Severity"><option value="">Any severity</option></select>
<select id="weakness" aria-label="Weakness"><option value="">Any weakness</option></select>
</div>
<div class="rows"><table id="findings"><thead></thead><tbody></tbody></table></div>
<div class="pages"><span id="count" role="status"></span><button type="button" id="earlier">Previous</button><button type="button" id="later">Next</button></div>
${noticeList(result.diff?.notices)}<details id="skipped"><summary>Skipped (${result.skipped.length})</summary>${skippedList(result.skipped)}</details>
<p class="soft keys"><kbd>j</kbd> <kbd>k</kbd> findings, <kbd>n</kbd> <kbd>p</kbd> steps, <kbd>/</kbd> filter, <kbd>Enter</kbd> to the details, <kbd>Esc</kbd> back</p>
</section>
<article id="detail" tabindex="-1" aria-label="The selected finding"></article>
</main>
`;
}
