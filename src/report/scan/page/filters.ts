import { VERDICTS } from "../../../scan/findings/marks-format.js";
import { FILTERS, type View } from "./address.js";
import type { Row } from "./data.js";
import { byId } from "./dom.js";
import type { Marks } from "./marks.js";

type Control = HTMLInputElement | HTMLSelectElement;

export const SEVERITIES: readonly Row["severity"][] = ["high", "medium", "low", "none"];
const OWN_CODE = "own";
const MOST_FOLDERS = 200;

function listIn(text: string = ""): string[] {
  return text
    .toLowerCase()
    .replaceAll("\\", "/")
    .split(",")
    .map((item) => item.trim().replace(/^\.?\/|\/+\**$/g, ""))
    .filter(Boolean);
}

/** A folder or a file is named by whole parts of a path, at any depth. */
function liesIn({ path }: Row, place: string): boolean {
  return `/${path.toLowerCase()}/`.includes(`/${place}/`);
}

export function testFor(view: View, marks: Marks): (row: Row) => boolean {
  const words = (view.search ?? "").toLowerCase().split(/\s+/);
  const [wanted, unwanted] = [listIn(view.in), listIn(view.not)];
  const is = (choice: string | undefined, own: string | null): boolean => !choice || choice === own;
  return (row) => {
    const { path, line, name, title, cwe, rule } = row;
    const text = `${path}:${line} ${name} ${title} ${cwe ?? ""} ${rule ?? ""}`.toLowerCase();
    return (
      is(view.rule, rule) &&
      is(view.severity, row.severity) &&
      is(view.code, row.role ?? OWN_CODE) &&
      is(view.mark, marks.of(row)?.verdict ?? "unmarked") &&
      !(row.score < Number(view.score)) &&
      (wanted.length === 0 || wanted.some((place) => liesIn(row, place))) &&
      !unwanted.some((item) => liesIn(row, item) || item === rule || item === cwe?.toLowerCase()) &&
      words.every((word) => text.includes(word))
    );
  };
}

/** The filters' controls. */
export class Filters {
  /** `isSameEdit` is true while one text is still being typed. */
  constructor(rows: readonly Row[], onChange: (view: View, isSameEdit: boolean) => void) {
    const present = (valuesOf: (row: Row) => string[] | string): string[] =>
      [...new Set(rows.flatMap(valuesOf))].sort();
    const foldersOf = ({ path }: Row): string[] =>
      path.split("/").flatMap((_, at, parts) => (at > 0 ? parts.slice(0, at).join("/") : []));
    const choices = {
      rule: present(({ rule }) => rule ?? []),
      mark: ["unmarked", ...VERDICTS],
      severity: SEVERITIES.filter((severity) => rows.some((row) => row.severity === severity)),
      code: [OWN_CODE, ...present(({ role }) => role ?? [])],
      folders: present(foldersOf).slice(0, MOST_FOLDERS),
    };
    for (const [id, names] of Object.entries(choices)) byId(id).append(...names.map((name) => new Option(name)));
    let edited: Control | undefined;
    for (const key of FILTERS) {
      const control: Control = byId(key);
      control.addEventListener("input", () => {
        onChange({ [key]: control.value }, edited === control);
        edited = control instanceof HTMLInputElement ? control : undefined;
      });
      control.addEventListener("blur", () => {
        edited = undefined;
      });
    }
    addEventListener("popstate", () => {
      edited = undefined;
    });
  }

  show(view: View): void {
    for (const key of FILTERS) {
      const [control, value] = [byId<Control>(key), view[key] ?? ""];
      // A link from another report may name a rule that this one lacks.
      if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value))
        control.append(new Option(value));
      if (control.value !== value) control.value = value;
    }
  }
}
