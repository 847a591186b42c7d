import type { StoredSingle } from "../rows.js";
import type { ReadItem } from "./reader.js";

function labelled(item: ReadItem | undefined, label: 0 | 1): StoredSingle | undefined {
  return item && "row" in item && "code" in item.row && item.row.label === label ? item.row : undefined;
}

/** Whether these first rows go vulnerable, fixed, vulnerable, fixed, each two from one commit. */
export function looksPaired(head: readonly ReadItem[]): boolean {
  const isPairAt = (at: number): boolean => {
    const commit = labelled(head[at], 1)?.commit;
    return commit !== undefined && commit === labelled(head[at + 1], 0)?.commit;
  };
  return head.length > 0 && head.every((_, at) => at % 2 === 1 || isPairAt(at));
}

/** Joins each vulnerable row to the fix that follows it. A row without its partner stays a lone function. */
export async function* joinPairs(items: AsyncIterable<ReadItem>): AsyncGenerator<ReadItem> {
  let waiting: ReadItem | undefined;
  for await (const item of items) {
    const vulnerable = labelled(waiting, 1);
    const fix = labelled(item, 0);
    if (waiting && vulnerable && fix && vulnerable.split === fix.split && vulnerable.project === fix.project) {
      const { code, label, role, flawLines, harmLines, ...facts } = vulnerable;
      yield { at: waiting.at, row: { ...facts, before: code, after: fix.code, afterId: fix.id } };
      waiting = undefined;
    } else {
      if (waiting) yield waiting;
      waiting = item;
    }
  }
  if (waiting) yield waiting;
}
