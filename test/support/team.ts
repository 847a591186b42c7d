import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ScanResult } from "../../src/scan/types.js";
import { makeTree } from "./tree.js";

export const QUERY = 'db.executeQuery("SELECT * FROM users WHERE id = " + id);';

/** C that runs remote data as a command on line 4. */
export const SHELL = "void run(int s) {\n  char c[64];\n  recv(s, c, sizeof c, 0);\n  system(c);\n}\n";

/** A class whose one method has a request parameter on line 3, and these lines from line 4. */
export function servlet(name: string, ...lines: string[]): string {
  return `class ${name} {
  void find(HttpServletRequest request, Statement db) throws Exception {
    String id = request.getParameter("id");
${(lines.length > 0 ? lines : [QUERY]).map((line) => `    ${line}\n`).join("")}  }
}
`;
}

export function placesOf({ functions }: Pick<ScanResult, "functions">): string[] {
  return functions.flatMap(({ path, findings }) => findings.map(({ line }) => `${basename(path)}:${line}`)).sort();
}

export function gitIn(folder: string, ...words: string[]): string {
  const identity = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...words], { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A repository on the branch `main`, with these files committed if there are any. */
export function makeRepository(files?: Record<string, string>) {
  const root = makeTree();
  const git = (...words: string[]) => gitIn(root, ...words);
  const write = (texts: Record<string, string>) => {
    for (const [path, text] of Object.entries(texts)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const commit = (texts: Record<string, string> = {}) => {
    write(texts);
    git("add", "-A");
    git("commit", "-m", "Change");
  };
  git("init", "-b", "main");
  if (files) commit(files);
  return { root, git, write, commit };
}
