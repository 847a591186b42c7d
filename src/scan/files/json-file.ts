import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { readSourceNow } from "../../code/source/files.js";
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
  } catch {
    throw new UserError(`${path}: ${text.trim() === "" ? "the file is empty" : `not valid JSON${faultIn(text)}`}`);
  }
}

/** A file with one line for each entry of its list. Whoever deletes or merges lines need not mend their commas. */
export function readList(path: string, read: (path: string) => string = readSourceNow): unknown {
  // No JSON string holds a line end, so neither pattern can match inside one.
  return readJson(path, (file) =>
    read(file)
      .replace(/\}(?=[ \t]*[\r\n]\s*\{)/g, "},")
      .replace(/,(?=[ \t]*[\r\n]\s*\])/g, ""),
  );
}

const FAULTS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "it ends too soon"],
  [/^\/[/*]|^#/, "JSON has no comments"],
  [/^<{7}/, "it has a merge conflict"],
  [/^[\]}]/, "look for a comma with nothing after it"],
];

/** V8 gives no position for most faults, so this searches for the longest start of the text that could still be JSON. */
function faultIn(text: string): string {
  let [sound, broken] = [0, text.length + 1];
  while (broken - sound > 1) {
    const middle = Math.floor((sound + broken) / 2);
    if (mayContinue(text.slice(0, middle))) sound = middle;
    else broken = middle;
  }
  const cause = FAULTS.find(([start]) => start.test(text.slice(sound, sound + 7)))?.[1];
  return ` at line ${text.slice(0, sound).split(/\r\n?|\n/).length}${cause ? `: ${cause}` : ""}`;
}

function mayContinue(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith("Unexpected end") || Number(/at position (\d+)/.exec(message)?.[1]) >= start.length;
  }
}

/** A file that a scanned tree names or brings. The tree is untrusted, so neither `..` nor a link may lead out of it. */
export function fileWithin(folder: string, path: string, from: string = folder): string {
  const named = resolve(from, path);
  const real = holds(folder, named) && existsSync(named) ? realpathSync.native(named) : named;
  if (!holds(folder, real)) throw new UserError(`${path} leads outside the project`);
  return real;
}
