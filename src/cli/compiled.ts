import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

// Importing `node:fs` would also load its streams and promises, which `require` leaves until they are used.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync }: typeof import("node:fs") = require("node:fs");

export interface Command {
  readonly script: Script;
  /** Where the build leaves the script's bytecode. Any other Node compiles the script afresh. */
  readonly bytecodePath: string;
  run(): void;
}

/** The whole command as one script, since finding and compiling modules takes longer than scanning a small file. */
export function loadCommand(): Command {
  const filename = require.resolve("./command.cjs");
  const bytecodePath = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const script = new Script(
    `(function (require, importModule, moduleUrl, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`,
    {
      filename,
      cachedData: existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined,
    },
  );
  // A script that comes from bytecode cannot call `import()` itself.
  const importModule = (name: string): Promise<unknown> => import(name);
  const run = (): void =>
    script.runInThisContext()(require, importModule, import.meta.url, filename, dirname(filename));
  return { script, bytecodePath, run };
}
