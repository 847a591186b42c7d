/** The library's writers of a scan's reports, with their options checked. */
import { z } from "zod";
import { CALLBACK, checkOptions, optionsOf, TEXT, wholeIn } from "../base/options.js";
import * as html from "../report/scan/html.js";
import * as sarif from "../report/scan/sarif.js";
import * as text from "../report/scan/text.js";
import type { ScanResult } from "../scan/types.js";

type Writer<Options> = (result: ScanResult, options: Options) => AsyncGenerator<string>;

function checkedWriter<Options>(name: string, schema: z.ZodType, write: Writer<Options>): Writer<Options> {
  return (result, options) => {
    checkOptions(name, schema, options);
    return write(result, options);
  };
}

const LIMITS = z.strictObject({
  results: wholeIn(0),
  steps: wholeIn(0),
  notifications: wholeIn(0),
  gzippedBytes: wholeIn(0),
});

export const scanAsText: Writer<text.TextOptions> = checkedWriter(
  "scanAsText",
  optionsOf<text.TextOptions>({ readSource: CALLBACK, colour: z.boolean() }, ["readSource"]),
  text.scanAsText,
);
export const scanAsSarif: Writer<sarif.SarifOptions> = checkedWriter(
  "scanAsSarif",
  optionsOf<sarif.SarifOptions>({ readSource: CALLBACK, folder: TEXT, limits: LIMITS, warn: CALLBACK }, ["readSource"]),
  sarif.scanAsSarif,
);
export const scanAsHtml: Writer<html.HtmlOptions> = checkedWriter(
  "scanAsHtml",
  optionsOf<html.HtmlOptions>({ readSource: CALLBACK, mostQuoted: wholeIn(0) }, ["readSource"]),
  html.scanAsHtml,
);
