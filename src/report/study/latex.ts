import { type Cell, fixed, LEVEL_MARK, NONE, type StudyTable } from "./table.js";

const SPELLINGS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // At the start of a row, these would be read as arguments of the line break before it.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "→": "$\\to$",
  "−": "$-$",
  "“": "``",
  "”": "''",
  [NONE]: "--",
  [LEVEL_MARK]: "$^\\dagger$",
};

function escaped(text: string): string {
  const spelt = (character: string): string =>
    SPELLINGS[character] ?? (/[&%$#_{}]/.test(character) ? `\\${character}` : character);
  return Array.from(text.replace(/[\s\p{Cc}]+/gu, " "), spelt).join("");
}

function cellAsLatex(cell: Cell): string {
  if (typeof cell !== "object") return escaped(String(cell ?? NONE).replace(/^-(?=\d)/, "−"));
  const { value, low, high, mark } = cell;
  const number = (one: number): string => escaped(fixed(one).replace("-", "−"));
  const interval = low != null && high != null ? ` {\\scriptsize (${number(low)}, ${number(high)})}` : "";
  const shown = mark === "best" ? `\\textbf{${number(value)}}` : number(value);
  return shown + (mark === "level" ? SPELLINGS[LEVEL_MARK] : "") + interval;
}

/** Each is a float for `\input`, shrunk if it is wider than the text. `name` is the stem of their labels. */
export function tablesAsLatex(name: string, tables: readonly StudyTable[]): string {
  const floats = tables.map(({ caption, header, rows, labels = 1 }, at) => {
    const line = (cells: readonly Cell[]): string => `${cells.map(cellAsLatex).join(" & ")} \\\\`;
    return [
      "\\begin{table*}",
      "\\centering\\small",
      `\\caption{${escaped(caption)}}`,
      `\\label{tab:${name.replace(/[^A-Za-z0-9]/g, "-")}${at > 0 ? `-${at + 1}` : ""}}`,
      "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
      `\\begin{tabular}{${"l".repeat(labels)}${"r".repeat(header.length - labels)}}`,
      "\\toprule",
      line(header),
      "\\midrule",
      ...rows.map(line),
      "\\bottomrule",
      "\\end{tabular}}",
      "\\end{table*}",
    ].join("\n");
  });
  return `% Needs \\usepackage{booktabs,graphicx}\n${floats.join("\n\n")}\n`;
}
