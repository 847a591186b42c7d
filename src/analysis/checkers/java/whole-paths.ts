/** A library that takes an absolute path as it is, and puts only a relative one under a folder, promises no limit. */
import type { Hazard, Step } from "../../hazard.js";
import { ABSOLUTE } from "../../taint/characters.js";
import type { Watcher } from "../../taint/checker.js";
import { stepsOf } from "../../taint/labels.js";
import type { Run } from "../../taint/run.js";
import { UNSEEN_PATH } from "../../taint/texts.js";

/** For each flow of a function: whether its parameter may be the whole path on purpose. */
const flows: WeakMap<Run, Map<string, boolean>> = new WeakMap();

function keyOf(line: number, source: Step, sink: Step): string {
  return `${line} ${source.line} ${source.message} ${sink.path} ${sink.line}`;
}

export const wholePaths: Watcher = {
  onReach(run, _, { harm, label: { kind, before, lacks, trail }, sink }) {
    if (kind !== "library" || (harm !== "path" && harm !== "probe") || !run.subject.entry) return;
    // `resolve` also lets an absolute path through, but few of its users mean it to.
    const isResolved = before.startsWith(`${UNSEEN_PATH}/`);
    if (!isResolved && (before !== "" || lacks & ABSOLUTE)) return;
    const known = flows.get(run) ?? new Map<string, boolean>();
    const key = keyOf(run.at.site.line, stepsOf(trail)[0], sink);
    flows.set(run, known.set(key, !isResolved && known.get(key) !== false));
  },
};

export function mayBeWholePath({ line, witness }: Hazard, run: Run): boolean {
  return flows.get(run)?.get(keyOf(line, witness[0], witness[witness.length - 1])) ?? false;
}
