import { stringify } from "csv-stringify/sync";

export type CsvCell = string | number | undefined;

/**
 * A table that spreadsheets open as it is: text that would start a formula gets a leading apostrophe, every text is
 * quoted so that no other separator splits it, and a byte order mark names the encoding.
 */
export function csvOf(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  const string = (text: string): string => text.replace(/^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/, "'");
  // The library's own escape_formulas would also turn negative numbers into text.
  return stringify([header, ...rows], { bom: true, quoted_string: true, record_delimiter: "\r\n", cast: { string } });
}
