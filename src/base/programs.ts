import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/**
 * The absolute path of a program, from the absolute folders of PATH alone. Given a bare name, Windows looks in the
 * working directory first, and every system takes an empty or relative entry from there, where scanned files may be.
 */
export function findProgram(name: string): string | undefined {
  const isWindows = process.platform === "win32";
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => (isWindows ? folder.replaceAll('"', "") : folder))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, isWindows ? `${name}.exe` : name))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
