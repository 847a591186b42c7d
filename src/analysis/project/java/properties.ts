/** A `.properties` file, as `java.util.Properties` reads it. */

const COMMENT = /^[#!]/;
const ENTRY = /^((?:[^\\\s=:]|\\.)*)\s*[=:]?\s*(.*)/s;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f" };

function unescaped(text: string): string {
  return text.replace(/\\(u[0-9a-fA-F]{4}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code),
  );
}

/** Of two entries with one key, the later holds. */
export function propertiesIn(text: string): Map<string, string> {
  const entries = new Map<string, string>();
  let start = "";
  for (const written of [...text.split(/\r\n?|\n/), ""]) {
    const line = written.trimStart();
    if (start === "" && (line === "" || COMMENT.test(line))) continue;
    if (line.replaceAll("\\\\", "").endsWith("\\")) start += line.slice(0, -1);
    else {
      const [, key, value] = ENTRY.exec(start + line) as RegExpExecArray;
      entries.set(unescaped(key), unescaped(value));
      start = "";
    }
  }
  return entries;
}
