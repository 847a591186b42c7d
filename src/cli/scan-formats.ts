import type { ScanResult } from "../scan/types.js";
import { writeMessage } from "./output.js";

export interface ReportContext {
  /** Results hold no source, so a report that shows some reads it again. */
  readonly readSource: (path: string) => Promise<string>;
  readonly colour: boolean;
}

type Report = string | Iterable<string> | AsyncIterable<string>;
type Format = (result: ScanResult, context: ReportContext) => Promise<Report>;

/** Each is a value of `--format` and has a `--NAME-output` option. Its code loads only when it is used. */
export const SCAN_FORMATS: Readonly<Record<string, Format>> = {
  text: async (result, context) => (await import("../report/scan/text.js")).scanAsText(result, context),
  json: async (result) => (await import("../report/scan/json.js")).scanAsJson(result),
  sarif: async (result, context) =>
    (await import("../report/scan/sarif.js")).scanAsSarif(result, { ...context, warn: writeMessage }),
  html: async (result, context) => (await import("../report/scan/html.js")).scanAsHtml(result, context),
};
