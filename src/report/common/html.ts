/** Markup that is safe to put in a page as it is. Everything else that enters a page is text. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | undefined | false | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === undefined || content === false) return "";
  if (typeof content === "object") return content.map(markupOf).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that escapes every value but `Html`. Quote attributes, and put no value in a script or a style. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return new Html(parts.map((part, at) => part + markupOf(values[at])).join(""));
}

/** The first `labels` cells of a row name it, and the rest are figures. */
export function table(header: readonly Content[], rows: readonly (readonly Content[])[], labels: number = 1): Html {
  const heads = header.map((cell, at) => html`<th scope="col" class="${at < labels ? "" : "figure"}">${cell}</th>`);
  const cellOf = (cell: Content, at: number): Html =>
    at < labels ? html`<th scope="row">${cell}</th>` : html`<td class="figure">${cell}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(cellOf)}</tr>\n`);
  return html`<div class="wide"><table><thead><tr>${heads}</tr></thead>\n<tbody>${body}</tbody></table></div>\n`;
}

/** `svg` must come from a renderer that escapes its text, such as `renderChart`. */
export function figure(svg: string, caption: Content): Html {
  return html`<figure><div class="wide">${new Html(svg)}</div><figcaption>${caption}</figcaption></figure>\n`;
}

export function details(summary: Content, body: Content): Html {
  return html`<details><summary>${summary}</summary>${body}</details>\n`;
}
