import type { Row, Subject } from "./data.js";
import { Detail } from "./detail.js";
import { byId, dataOf, element } from "./dom.js";
import { FindingList } from "./list.js";

const rows: readonly Row[] = dataOf("rows");
let shown: { readonly row: Row; readonly detail: Detail } | undefined;

function show(row: Row | undefined): void {
  if (!row) {
    shown = undefined;
    const why = rows.length > 0 ? "No finding matches the filters." : "There are no findings to report.";
    byId("detail").replaceChildren(element("p", { class: "soft" }, why));
  } else if (row !== shown?.row) {
    shown = { row, detail: new Detail(byId("detail"), row, dataOf<Subject>(`subject-${row.subject}`)) };
    try {
      history.replaceState(null, "", `#${row.id}`);
    } catch {
      // A sandboxed frame refuses, and so does Safari when a key is held down. Only the address falls behind.
    }
  }
}

const list = new FindingList(rows, show);
const followAddress = (): void => list.open(location.hash.slice(1));
followAddress();
addEventListener("hashchange", followAddress);

const KEYS: ReadonlyMap<string, () => void> = new Map([
  ["j", () => list.move(1)],
  ["k", () => list.move(-1)],
  ["n", () => shown?.detail.walk(1)],
  ["p", () => shown?.detail.walk(-1)],
  ["/", () => byId("search").focus()],
  ["Escape", () => list.focus()],
]);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const isLeaving = key === "Escape" || (target === byId("search") && (key === "Enter" || key === "ArrowDown"));
  const isTyping = target === byId("search") || target instanceof HTMLSelectElement;
  const action = isLeaving ? KEYS.get("Escape") : isTyping ? undefined : KEYS.get(key);
  if (!action) return;
  event.preventDefault();
  action();
});

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
