/** What the page shows lives in its address, so a link, a reload and Back all bring it again. */

export const FILTERS = ["search", "in", "not", "rule", "mark", "severity", "code", "score"] as const;
const KEYS = [...FILTERS, "sort", "finding"] as const;

export type View = Readonly<Partial<Record<(typeof KEYS)[number], string>>>;

export function viewInAddress(): View {
  const text = location.hash.slice(1);
  if (!text.includes("=")) return text ? { finding: text } : {};
  const given = new URLSearchParams(text);
  return Object.fromEntries(KEYS.flatMap((key) => (given.get(key) ? [[key, given.get(key)]] : [])));
}

/** With `isNew`, Back returns to the view before. */
export function putInAddress(view: View, isNew: boolean): void {
  const entries = KEYS.flatMap((key) => (view[key] ? [[key, view[key]]] : []));
  const text = entries.length === 1 && view.finding ? view.finding : String(new URLSearchParams(entries));
  if (text === location.hash.slice(1)) return;
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", `#${text}`);
  } catch {
    // A sandboxed frame refuses, and so does Safari when a key is held down. Only the address falls behind.
  }
}
