import { hash } from "node:crypto";
import { type Role, SPLITS, type Split } from "../rows.js";
import type { CleanRow } from "./clean.js";

/** What is kept in memory about a row, while its text waits on disk. */
export interface Outline {
  readonly at: string;
  readonly id: string;
  readonly role: Role;
  /** A pair counts as vulnerable. */
  readonly label: 0 | 1;
  /** One hash, or a pair's two. */
  readonly bodies: readonly string[];
  /** Rows that share one of these, or a body, belong in one split. */
  readonly ties: readonly string[];
  readonly group?: string;
  readonly split?: Split;
}

/** `tieLists` lets the many rows of one commit share one list, which would otherwise be much of an import's memory. */
export function outlineOf(
  { row, bodies, name }: CleanRow,
  { at, id, role }: Pick<Outline, "at" | "id" | "role">,
  tieLists: Map<string, readonly string[]>,
): Outline {
  const { group, split, commit, cve, project } = row;
  const ties =
    group !== undefined
      ? [`group ${group}`]
      : [
          commit && `commit ${commit.toLowerCase()}`,
          cve && `cve ${cve.toUpperCase()}`,
          // A name is a slice of its function's text, and would keep all of that in memory if it were not hashed.
          role === "pair" && project && name && hash("sha256", `name ${project} ${name}`, "base64"),
        ].filter((tie): tie is string => Boolean(tie));
  const key = ties.join("\n");
  if (!tieLists.has(key)) tieLists.set(key, [...ties]);
  return {
    at,
    id,
    role,
    label: "code" in row ? (row.label ?? 0) : 1,
    bodies,
    ties: tieLists.get(key) ?? ties,
    group,
    split,
  };
}

/** Test is above valid, which is above train, which is above no split. */
export function heldOutRank(split: Split | undefined): number {
  return split ? SPLITS.indexOf(split) : -1;
}
