import type { z } from "zod";

/** Edits between two words, where swapping neighbours is one. */
export function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows.push([i]);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : Infinity;
      rows[i][j] = Math.min(
        rows[i - 1][j] + 1,
        rows[i][j - 1] + 1,
        rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
        swap,
      );
    }
  }
  return rows[a.length][b.length];
}

/** Words to end a message with: the nearest right name, or nothing if none is near. */
export function suggestion(wrong: string, names: readonly string[]): string {
  const plain = (word: string): string => word.slice(0, 100).toLowerCase().replace(/[-_ ]/g, "");
  const [nearest] = names
    .map((name) => ({ name, edits: distance(plain(wrong), plain(name)) }))
    .filter(({ name, edits }) => edits < Math.max(name.length, plain(wrong).length) / 2)
    .sort((a, b) => a.edits - b.edits);
  return nearest ? `; did you mean "${nearest.name}"?` : "";
}

/** For a schema's `error` option: names an unknown key or value, with the nearest right one. */
export const spellingErrors: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "unrecognized_keys") {
    const { shape = {} } = issue.inst as Partial<z.ZodObject>;
    return `unknown key "${issue.keys[0]}"${suggestion(issue.keys[0], Object.keys(shape))}`;
  }
  if (issue.code !== "invalid_value" || typeof issue.input !== "string") return undefined;
  const { values } = issue;
  // For text in place of a number, the schema's own message is the clear one.
  if (!values.every((value) => typeof value === "string")) return undefined;
  return `"${issue.input}" is not one of ${values.join(", ")}${suggestion(issue.input, values)}`;
};
