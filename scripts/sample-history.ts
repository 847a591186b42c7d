// Makes the sample repository of docs/guide/fine-tuning.md: npx tsx scripts/sample-history.ts NEW_FOLDER
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/base/random.js";

const FILES = 100;
/** The files after these keep their flaw. */
const FIXED = 90;
const THINGS = "user group volume device queue policy route zone job table".split(" ");
const FIELDS = "name mode owner limit state flags size timeout level priority".split(" ");
const GUARD = "if (!has_permission(session, item))\n\t\treturn -EPERM;";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("name a new folder");
const random = new Random(1);

function filler(): string {
  const [field, number] = [random.pick(FIELDS), 1 + random.below(500)];
  return random.pick([
    `log_debug("${field} %d", item->${field});`,
    `if (value > ${number})\n\t\treturn -EINVAL;`,
    `session->${field}_requests++;`,
    `if (item->${field} == ${number})\n\t\treturn -EBUSY;`,
    `value = scale_${field}(value, ${number});`,
    `trace_${random.pick(THINGS)}(session, id);`,
  ]);
}

/** The team's rule is that a handler checks permission before it changes the store. Reading needs no check. */
function handler(name: string, call: string): (guard?: string) => string {
  const [before, after] = [0, 1].map(() => Array.from({ length: 1 + random.below(3) }, filler));
  const start = ["struct item *item = item_find(id);", "if (!item)\n\t\treturn -ENOENT;"];
  return (guard) => {
    const body = [...start, ...before, ...(guard ? [guard] : []), ...after, `return ${call}(item, value);`];
    return `int ${name}(struct session *session, int id, int value)\n{\n\t${body.join("\n\t")}\n}\n`;
  };
}

function git(...words: string[]): void {
  const identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.org", "-c", "commit.gpgsign=false"];
  // Fixed dates make the same commits, and so the same splits, every time.
  const env = { ...process.env, GIT_AUTHOR_DATE: "2024-01-01T00:00Z", GIT_COMMITTER_DATE: "2024-01-01T00:00Z" };
  execFileSync("git", [...identity, ...words], { cwd: folder, env, stdio: "pipe" });
}

mkdirSync(folder);
mkdirSync(join(folder, "src"));
git("init", "-b", "main");
const files = Array.from({ length: FILES }, (_, at) => {
  const name = `${THINGS[at % THINGS.length]}_${FIELDS[Math.floor(at / THINGS.length)]}`;
  const sound = [
    handler(`get_${name}`, "store_read")(),
    handler(`list_${name}`, "store_list")(),
    handler(`reset_${name}`, random.pick(["store_update", "store_delete"]))(GUARD),
  ];
  const flawed = handler(`set_${name}`, random.pick(["store_update", "store_delete"]));
  const write = (guard?: string): void =>
    writeFileSync(join(folder, "src", `${name}.c`), [...sound, flawed(guard)].join("\n"));
  write();
  return { name, write };
});
git("add", "src");
git("commit", "-m", "Add the handlers");
for (const { name, write } of files.slice(0, FIXED)) {
  write(GUARD);
  git("commit", "-am", `Security: check permission in set_${name} (CWE-862)`);
}
