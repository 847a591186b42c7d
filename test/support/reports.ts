import { emptySummary } from "../../src/scan/findings/collector.js";
import type { Finding, ScannedFunction, ScanResult, Skipped } from "../../src/scan/types.js";

/** A flaw that any model must flag: a request's parameter, fetched in one file, becomes SQL text in another. */
export const INJECTION = {
  "app/Orders.java": `import java.sql.*;
import javax.servlet.http.*;
class Orders {
  void find(HttpServletRequest request, Statement statement) throws SQLException {
    String name = Input.name(request);
    statement.executeQuery("SELECT * FROM orders WHERE name = '" + name + "'");
  }
}
`,
  "app/Input.java": `import javax.servlet.http.*;
class Input {
  static String name(HttpServletRequest request) {
    return request.getParameter("name");
  }
}
`,
};

export const SOURCES: Record<string, string> = {
  "a.c": `int copy(char *to, char *from)
{
\tint n = size(); /* from the peer */
\tlog("copying");
\tif (n > 0)
\t\tmemcpy(to, from, n);
\treturn n;
}
`,
  "lib/size.c": "int size(void)\n{\n\treturn read_int(0);\n}\n",
};

/** The function in `SOURCES`, with one finding. */
export function listed(own: Partial<ScannedFunction> = {}, finding: Partial<Finding> = {}): ScannedFunction {
  const { path = "a.c" } = own;
  return {
    ...{ path, name: "copy", startLine: 1, endLine: 8, parse: "full", score: 0.9, flagged: true },
    statements: [
      { node: 4, line: 6, endLine: 6, column: 3, weight: 0.7 },
      { node: 1, line: 3, endLine: 3, column: 2, weight: 0.2 },
      { node: 3, line: 5, endLine: 5, column: 6, weight: -0.1 },
    ],
    findings: [
      {
        ...{ cwe: "CWE-787", title: "out-of-bounds write", severity: "high", line: 6, column: 3, fingerprint: "f0" },
        ...{ rule: "out-of-bounds-write", score: own.score ?? 0.9 },
        steps: [
          { path: "lib/size.c", line: 3, message: "read_int brings in data." },
          { path, line: 3, message: "The value flows into n." },
          { path, line: 6, message: "memcpy writes that much." },
        ],
        fix: "Test the length.",
        trust: { scoreWithout: 0.25 },
        ...finding,
      },
    ],
    ...own,
  };
}

export function resultOf(functions: ScannedFunction[], skipped: Skipped[] = []): ScanResult {
  const summary = {
    ...emptySummary(),
    files: 2,
    functions: functions.length + 1,
    partial: 0,
    flagged: functions.length,
  };
  return { schemaVersion: 1, model: { name: "fake", hash: "0123456789" }, summary, skipped, functions };
}

export function readerOf(files: Record<string, string>): (path: string) => Promise<string> {
  return async (path) => files[path] ?? Promise.reject(new Error("no such file"));
}

export async function joined(pieces: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const piece of pieces) text += piece;
  return text;
}
