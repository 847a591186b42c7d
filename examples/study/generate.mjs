// Writes the synthetic data set: node examples/study/generate.mjs examples/study/pairs.jsonl.gz
// Each pair is one of the flaws in flaws.mjs, with drawn names and sizes, among drawn statements that do no harm.
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { FLAWS } from "./flaws.mjs";

const PAIRS_PER_CWE = 60;
const SPLITS = ["train", "train", "train", "valid", "test"];

let state = 20230717;
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}
const pick = (items) => items[below(items.length)];

const NAMES = {
  $buf: ["buf", "line", "label", "field", "scratch", "token"],
  $src: ["src", "input", "text", "payload", "raw", "request"],
  $len: ["len", "size", "length", "amount", "span"],
  $idx: ["idx", "slot", "pos", "which", "channel"],
  $obj: ["item", "entry", "node", "record", "session", "job"],
  $val: ["value", "result", "answer", "found", "outcome"],
  $sum: ["total", "sum", "weight", "tally"],
  $mode: ["mode", "kind", "level", "flags"],
  $try: ["retries", "rounds", "pending", "credit"],
};
const VERBS = ["read", "load", "parse", "update", "store", "handle", "fetch", "apply", "build", "send"];
const NOUNS = ["header", "frame", "profile", "order", "config", "message", "table", "report", "chunk", "account"];

const FILLERS = [
  "$sum += $mode * $N;",
  "$try++;",
  "$sum = $sum - $try;",
  "$say;",
  "$note($sum);",
  "if ($mode > $N) {\n$try--;\n}",
  "if ($try < 0) {\nreturn -1;\n}",
  "if ($mode == $N) {\n$sum = 0;\n} else if ($mode < $N) {\n$sum += $N;\n}",
  "if ($sum >= $N) {\n$note($mode);\n} else {\nif ($try != 0) {\n$sum++;\n}\n}",
  "for (int k = 0; k < $try; k++) {\n$sum += k;\n}",
  "while ($try > $N) {\n$try -= 2;\n}",
  "do {\n$sum /= 2;\n} while ($sum > $N);",
  "switch ($mode) {\ncase 1:\n$sum = $N;\nbreak;\ndefault:\n$try = $N;\nbreak;\n}",
];

function indented(lines) {
  let depth = 0;
  return lines.map((line) => {
    if (line.startsWith("}")) depth--;
    const text = "    ".repeat(depth) + line;
    if (line.endsWith("{")) depth++;
    return text;
  });
}

function pairOf({ language, parameters, steps }) {
  const isJava = language === "java";
  const [verb, noun] = [pick(VERBS), pick(NOUNS)];
  const name = language === "c" ? `${verb}_${noun}` : verb + noun[0].toUpperCase() + noun.slice(1);
  const words = {
    ...Object.fromEntries(Object.entries(NAMES).map(([key, names]) => [key, pick(names)])),
    $SIZE: pick([16, 32, 64, 100, 128, 256]),
    $noun: noun,
    $note: pick(["trace", "account", "notify", "measure"]),
    $say: isJava ? `System.out.println("${verb} ${noun}")` : `printf("${verb} ${noun}\\n")`,
  };
  const filler = () => Array.from({ length: pick([0, 0, 1, 1, 2]) }, () => pick(FILLERS));
  const head = isJava
    ? `int ${name}(${parameters}, int $mode) throws Exception {`
    : `int ${name}(${parameters}, int $mode) {`;
  const body = steps.flatMap((step) => [...filler(), step]);
  const lines = [head, "int $sum = 0;", "int $try = $N;", ...body, ...filler(), "return $sum;", "}"]
    .join("\n")
    .replace(/\$\w+/g, (word) => (word === "$N" ? 2 + below(30) : words[word]))
    .split("\n");
  const side = (dropped) =>
    indented(lines.filter((line) => !line.startsWith(dropped)).map((line) => line.replace(/^[-+] /, ""))).join("\n");
  return { language, before: side("+ "), after: side("- ") };
}

const rows = Object.entries(FLAWS).flatMap(([cwe, flaws]) =>
  Array.from({ length: PAIRS_PER_CWE }, (_, at) => ({
    id: `${cwe}-${at + 1}`,
    source: "synthetic",
    cwe: [cwe],
    split: SPLITS[at % SPLITS.length],
    ...pairOf(flaws[at % flaws.length]),
  })),
);
writeFileSync(process.argv[2], gzipSync(rows.map((row) => `${JSON.stringify(row)}\n`).join("")));
