import { UserError } from "../../base/errors.js";
import type { Field } from "./columns.js";
import type { Layout } from "./layouts.js";
import type { Cells } from "./tables/table.js";
import { labelOf, languageNamed, quoted, textOf } from "./values.js";

/** The fields in which a wrong choice of column mislabels a row, each with what a cell's text means. */
const MEANINGS = {
  code: String,
  before: String,
  after: String,
  label: labelOrText,
  language: languageNamed,
} as const satisfies Partial<Record<Field, (text: string) => unknown>>;

function labelOrText(text: string): unknown {
  try {
    return labelOf(text);
  } catch {
    return text;
  }
}

/** Refuses the table when two columns that could both hold a field disagree in this row. */
export function checkUnambiguous(at: string, cells: Cells, { columns, spellings }: Layout): void {
  for (const [field, meaningOf] of Object.entries(MEANINGS)) {
    const keys = columns[field as Field].filter((key) => cells.has(key));
    if (keys.length < 2) continue;
    const [first, ...others] = keys.flatMap((key) => {
      const text = textOf(cells.get(key));
      return text === undefined ? [] : [{ name: quoted(spellings.get(key) ?? key), meaning: meaningOf(text) }];
    });
    const rival = others.find(({ meaning }) => meaning !== first.meaning);
    if (rival) {
      throw new UserError(
        `${at}: the columns ${first.name} and ${rival.name} disagree; choose one with --${field}-column`,
      );
    }
  }
}
