import { type Content, Html, html } from "./html.js";

export interface Section {
  readonly title: string;
  readonly body: Content;
}

export interface Page {
  readonly title: string;
  /** What stands between the title and the list of sections. */
  readonly lead?: Content;
  readonly sections: readonly Section[];
  /** The report's own CSS. Never a user's text. */
  readonly style?: string;
}

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff; --soft: #59636e; --rule: #d5dae0; --tint: #f5f7f9; --link: #0b5cad; --mark: #fff1c2; }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e8ee; --paper: #14181d; --soft: #9aa5b1; --rule: #39414b; --tint: #1e242b; --link: #79b8ff; --mark: #4d3f10; } }
body { margin: 0 auto; max-width: 72rem; padding: 1.5rem 1rem 4rem; font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--rule); }
p, li, figcaption { max-width: 52rem; overflow-wrap: anywhere; }
a { color: var(--link); }
nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; margin: 0.75rem 0; font-size: 0.9rem; }
th, td { padding: 0.3rem 0.5rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { background: var(--tint); }
tbody th { font-weight: normal; }
.figure { text-align: right; font-variant-numeric: tabular-nums; }
small, figcaption { color: var(--soft); }
small { white-space: nowrap; }
figure { margin: 1rem 0; }
summary { cursor: pointer; margin: 0.4rem 0; }
pre { padding: 0.75rem; overflow-x: auto; background: var(--tint); font-size: 0.85rem; tab-size: 4; }
mark { color: inherit; background: var(--mark); }
.warning { padding: 0.4rem 0.75rem; border-left: 4px solid #d08700; background: var(--tint); }
`;

/** One file that needs no other, runs no script, and by its policy could fetch nothing. */
export function htmlPage({ title, lead, sections, style = "" }: Page): string {
  const links = sections.map((section, at) => html`<a href="#section-${at + 1}">${section.title}</a>`);
  const bodies = sections.map(
    (section, at) => html`<section id="section-${at + 1}"><h2>${section.title}</h2>\n${section.body}</section>\n`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title>
<style>${new Html(STYLE + style)}</style>
</head>
<body>
<header><h1>${title}</h1>${lead}${sections.length > 1 && html`<nav>${links}</nav>`}</header>
<main>
${bodies}</main>
</body>
</html>
`.markup;
}
