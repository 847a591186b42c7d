/** MyBatis pastes what `${name}` names into a statement's text, where `#{name}` binds it. */

export interface Pasted {
  /** A parameter's name, and then its properties. */
  readonly names: readonly string[];
  readonly written: string;
  /** The statement's text before it. */
  readonly before: string;
  readonly line: number;
}

const MOST_INCLUDES = 4;

export function namespaceOf(text: string): string | undefined {
  return /<mapper\s[^>]*?namespace\s*=\s*["']([^"']+)/.exec(text)?.[1];
}

/** `lineAt` gives the line of an offset in `sql`. */
export function pastedIn(sql: string, lineAt: (offset: number) => number): Pasted[] {
  const loops = [...sql.matchAll(/<foreach\b[^>]*>/g)].map(({ 0: tag, index }) => ({
    index,
    item: /\bitem\s*=\s*["'](\w+)/.exec(tag)?.[1],
    collection: /\bcollection\s*=\s*["']([\w.]+)/.exec(tag)?.[1] ?? "",
  }));
  return [...sql.matchAll(/\$\{\s*([\w.]+)[^}]*\}/g)].map(({ 0: written, 1: path, index }) => {
    let names = path.split(".");
    for (const loop of loops.toReversed())
      if (loop.index < index && loop.item === names[0])
        names = [...loop.collection.split("."), "[]", ...names.slice(1)];
    return {
      names,
      written,
      before: `SELECT ${sql.slice(Math.max(0, index - 60), index).replace(/<[^>]*>|^[^<]*>/g, " ")}`,
      line: lineAt(index),
    };
  });
}

/** In the statement or fragment `id` of a mapper file, and in the fragments of that file that it includes. */
export function pastedInMapper(source: string, id: string, depth: number = 0): Pasted[] {
  const text = source.replace(/<!--[\s\S]*?-->/g, (comment) => comment.replace(/[^\r\n]/g, " "));
  const openings = [...text.matchAll(/<(select|insert|update|delete|sql)\s[^>]*?\bid\s*=\s*["']([^"']+)[^>]*>/g)];
  return openings
    .filter((opening) => opening[2] === id)
    .flatMap(({ 1: tag, index }) => {
      const sql = text.slice(index, text.indexOf(`</${tag}>`, index));
      const included = depth < MOST_INCLUDES ? [...sql.matchAll(/<include\s[^>]*?refid\s*=\s*["']([^"']+)/g)] : [];
      // An include's own properties are pasted when the file is read.
      const fixed = new Set(Array.from(sql.matchAll(/<property\s[^>]*?name\s*=\s*["'](\w+)/g), ([, name]) => name));
      return [
        ...pastedIn(sql, (offset) => text.slice(0, index + offset).split(/\r\n?|\n/).length),
        ...included.flatMap(([, name]) => pastedInMapper(text, name.slice(name.lastIndexOf(".") + 1), depth + 1)),
      ].filter(({ names }) => !fixed.has(names[0]));
    });
}
