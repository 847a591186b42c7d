import type { SingleBar } from "cli-progress";

export type ReportProgress = (done: number, total: number) => void;

/** Runs `work` with a progress bar on standard error, if that is a terminal, and clears the bar however it ends. */
export async function withProgress<Result>(
  unit: string,
  work: (report: ReportProgress) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  let bar: Promise<SingleBar> | undefined;
  try {
    return await work((done, total) => {
      // Work that ends in one step never pays for loading the library.
      if (done < total) bar ??= startBar(unit, done, total);
      void bar?.then((shown) => {
        shown.setTotal(total);
        shown.update(done);
      });
    });
  } finally {
    (await bar)?.stop();
  }
}

async function startBar(unit: string, done: number, total: number): Promise<SingleBar> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: `{bar} {value}/{total} ${unit}, {duration_formatted}`,
    stream: process.stderr,
    barsize: 30,
    clearOnComplete: true,
    // Cut long lines instead of changing the terminal's wrapping, which Ctrl-C would leave changed.
    linewrap: true,
  });
  bar.start(total, done);
  return bar;
}
