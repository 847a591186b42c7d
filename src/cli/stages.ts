import type { Progress } from "../base/runner.js";
import { neutralise } from "../report/common/terminal.js";
import { writeMessage } from "./output.js";
import { statusLine } from "./status.js";

const MILLISECONDS_BETWEEN_LOGS = 30_000;

/** Shows a long job's progress: in place on a terminal, and in a log as a line for each stage and each half minute. */
export function withStages<Result>(
  work: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const status = statusLine();
  let logged = { stage: "", at: 0 };
  return work(({ stage, done, total, detail }) => {
    const text = `${stage}: ${done}${total === undefined ? "" : ` of ${total} done`}${detail ? ` (${detail})` : ""}`;
    const at = performance.now();
    if (process.stderr.isTTY) status.show(neutralise(text).slice(0, (process.stderr.columns || 80) - 1));
    else if (stage !== logged.stage || at - logged.at > MILLISECONDS_BETWEEN_LOGS) {
      logged = { stage, at };
      writeMessage(text);
    }
  }).finally(status.clear);
}
