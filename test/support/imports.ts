import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { globbySync } from "globby";
import { packagePath } from "../../src/base/package.js";

const STATIC = /^(?:import|export) (type )?(?:[\w\s{},*$]*? from )?"(\.[^"]+)"/gm;
const DYNAMIC = /\b(typeof )?import\(\s*"(\.[^"]+)"/g;

/** The relative imports of a file's formatted text. */
export function importsIn(path, text) {
  return [...text.matchAll(STATIC), ...text.matchAll(DYNAMIC)].map(([, type, name]) => ({
    path: posix.join(posix.dirname(path), name).replace(/\.js$/, ".ts"),
    isTypeOnly: type !== undefined,
  }));
}

/** What each source file imports from within the folder. */
export function importsUnder(folder) {
  const cwd = packagePath(folder);
  const within = (path) => importsIn(path, readFileSync(join(cwd, path), "utf8")).filter((to) => to.path[0] !== ".");
  return new Map(globbySync("**/*.ts", { cwd }).map((path) => [path, within(path)]));
}

/** An entry of `order` is a file, a folder with all below it (`a/`), or the files directly in a folder (`a/*`). */
function rankOf(path, order) {
  const folders = order.filter((entry) => entry.endsWith("/") && path.startsWith(entry));
  const nearestFirst = [path, `${posix.dirname(path)}/*`, ...folders.sort((a, b) => b.length - a.length)];
  return order.indexOf(nearestFirst.find((entry) => order.includes(entry)));
}

export function misplacedIn(imports, order) {
  return [...imports].flatMap(([path, targets]) => {
    const rank = rankOf(path, order);
    if (rank < 0) return [`${path} has no place in the order`];
    return targets.filter((to) => rankOf(to.path, order) > rank).map((to) => `${path} imports ${to.path}`);
  });
}

/** The groups of files that reach each other's values, without those that lie within one of the `allowed` folders. */
export function circlesIn(imports, allowed) {
  const reachedFrom = (start) => {
    const reached = new Set([start]);
    for (const path of reached) for (const to of imports.get(path) ?? []) if (!to.isTypeOnly) reached.add(to.path);
    return reached;
  };
  const reach = new Map([...imports.keys()].map((path) => [path, reachedFrom(path)]));
  return [...reach].flatMap(([path, reached]) => {
    const circle = [...reached].filter((other) => reach.get(other)?.has(path)).sort();
    const isAllowed = allowed.some((folder) => circle.every((member) => member.startsWith(`${folder}/`)));
    return circle.length > 1 && circle[0] === path && !isAllowed ? [circle] : [];
  });
}
