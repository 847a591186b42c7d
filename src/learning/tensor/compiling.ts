import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

const KEY = "vulnlens: no compiling";

/** From now on, this thread and those that it starts use the native back end only if it is compiled already. */
export function forbidCompiling(): void {
  setEnvironmentData(KEY, true);
}

export function mayCompile(): boolean {
  return getEnvironmentData(KEY) !== true;
}
