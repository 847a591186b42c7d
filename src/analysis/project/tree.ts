import { hash } from "node:crypto";

/** A project's files. Paths are from its root, with forward slashes. */
export interface Tree {
  readonly paths: readonly string[];
  read(path: string): string | undefined;
  /** Changes when the content does. */
  stamp(path: string): string;
}

export function digestOf(parts: readonly string[]): string {
  return hash("sha1", parts.join("\0"), "base64url");
}

export function treeOf(files: Readonly<Record<string, string>>): Tree {
  const texts = new Map(Object.entries(files));
  return {
    paths: [...texts.keys()],
    read: (path) => texts.get(path),
    stamp: (path) => digestOf([texts.get(path) ?? ""]),
  };
}
