import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { causeOf } from "../base/system-error.js";
import { readSourceNow } from "../source/files.js";
import { holds } from "./root.js";

/** Names the file in any error. */
export function inFile<Value>(path: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new UserError(`${path}: ${causeOf(error)}`);
  }
}

export function readJson(path: string, read: (path: string) => string = readSourceNow): unknown {
  const text = inFile(path, () => read(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(causeOf(error))?.[1];
    const place = position === undefined ? "" : ` at line ${text.slice(0, Number(position)).split("\n").length}`;
    throw new UserError(`${path}: not valid JSON${place}`);
  }
}

/** A file that a scanned tree names or brings. The tree is untrusted, so neither `..` nor a link may lead out of it. */
export function fileWithin(folder: string, path: string, from: string = folder): string {
  const named = resolve(from, path);
  const real = holds(folder, named) && existsSync(named) ? realpathSync.native(named) : named;
  if (!holds(folder, real)) throw new UserError(`${path} leads outside the project`);
  return real;
}
