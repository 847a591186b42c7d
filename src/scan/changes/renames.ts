/** As in git: files that share half of their content are one file, renamed. */
const LEAST_SIMILARITY = 0.5;
/** A line in more files than this, such as a lone brace, is no reason to compare two of them. */
const COMMON = 32;

function linesOf(text: string): Set<string> {
  return new Set(text.match(/\S(?:.*\S)?/g));
}

/** Each added file's earlier path, if it has one. Git cannot tell, since the new file may be untracked. */
export function findRenames(
  deleted: ReadonlyMap<string, string>,
  added: Iterable<readonly [path: string, text: string]>,
): Map<string, string> {
  const earlier = Array.from(deleted, ([path, text]) => ({ path, lines: linesOf(text) }));
  const holders = new Map<string, typeof earlier>();
  for (const file of earlier) {
    for (const line of file.lines) {
      if (!holders.get(line)?.push(file)) holders.set(line, [file]);
    }
  }
  const nameOf = (path: string): string | undefined => path.split(/[\\/]/).at(-1);
  const pairs: { from: string; to: string; similarity: number; keepsName: number }[] = [];
  for (const [to, text] of added) {
    const lines = [...linesOf(text)];
    const [rarest = [], ...others] = lines
      .map((line) => holders.get(line))
      .filter((files) => files !== undefined)
      .sort((a, b) => a.length - b.length);
    for (const file of new Set([...rarest, ...others.filter((files) => files.length <= COMMON).flat()])) {
      const similarity = lines.filter((line) => file.lines.has(line)).length / Math.max(lines.length, file.lines.size);
      const keepsName = Number(nameOf(to) === nameOf(file.path));
      if (similarity >= LEAST_SIMILARITY) pairs.push({ from: file.path, to, similarity, keepsName });
    }
  }
  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of pairs.sort((a, b) => b.similarity - a.similarity || b.keepsName - a.keepsName)) {
    if (renames.has(to) || taken.has(from)) continue;
    renames.set(to, from);
    taken.add(from);
  }
  return renames;
}
