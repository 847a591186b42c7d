export interface StatusLine {
  show(text: string): void;
  clear(): void;
}

const MILLISECONDS_BETWEEN_UPDATES = 100;

/** One line on standard error that is rewritten in place, for work with no known total. Only a terminal shows it. */
export function statusLine(): StatusLine {
  let shownAt = Number.NEGATIVE_INFINITY;
  const write = (text: string): void => {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.write(text);
    process.stderr.clearLine(1);
  };
  return {
    show(text: string): void {
      if (performance.now() - shownAt < MILLISECONDS_BETWEEN_UPDATES) return;
      shownAt = performance.now();
      write(text);
    },
    clear: () => write(""),
  };
}
