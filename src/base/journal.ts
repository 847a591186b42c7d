import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "./errors.js";
import { readLines } from "./lines.js";
import { causeOf } from "./system-error.js";

const FORMAT = "vulnlens-journal";
const VERSION = 1;
const SUFFIX = ".journal";
/** Some journals name the version that wrote them. Work depends on its data, models and settings, and not on that. */
const WRITER_KEY = "vulnlens version";

/** What some of the work depends on. Its keys are words for a message, such as `seed`. */
export type Identity = Readonly<Record<string, unknown>>;

interface Entry {
  readonly format?: string;
  readonly schemaVersion?: number;
  readonly claim?: string;
  readonly identity?: Identity;
  readonly key?: string;
  readonly value?: unknown;
}

/**
 * The finished parts of a long job, as JSON by key. Each process appends to a file of its own and reads everyone's, so
 * a kill loses only the parts in hand, and copying the folders of several machines together merges their work.
 */
export class Journal {
  private readonly values: Map<string, unknown> = new Map();
  private readonly claims: Map<string, Identity> = new Map();
  private file: string | undefined;

  private constructor(private readonly output: string) {}

  /** The files lie in `output`/work. A folder that another kind of job has used is refused. */
  static async open(output: string, job: string): Promise<Journal> {
    const journal = new Journal(output);
    const folder = join(output, "work");
    let names: string[];
    try {
      if (output === "") throw new Error("the folder's name is empty");
      mkdirSync(folder, { recursive: true });
      names = readdirSync(folder).filter((name) => name.endsWith(SUFFIX) && !name.startsWith("."));
    } catch (error) {
      throw new UserError(`cannot write to the folder ${output}: ${causeOf(error)}`);
    }
    for (const name of names.sort()) await journal.read(join(folder, name));
    journal.claim("job", { command: job });
    return journal;
  }

  /** Records what `subject` depends on, or refuses to go on if earlier work depended on something else. */
  claim(subject: string, identity: Identity): void {
    if (this.admit(subject, JSON.parse(JSON.stringify(identity)))) this.append({ claim: subject, identity });
  }

  has(key: string): boolean {
    return this.values.has(key);
  }

  get<Value>(key: string): Value | undefined {
    return this.values.get(key) as Value | undefined;
  }

  /** What is kept is the JSON form, so a run that resumes sees just what this one does. */
  put(key: string, value: unknown): void {
    this.append({ key, value });
    this.values.set(key, JSON.parse(JSON.stringify(value)));
  }

  private admit(subject: string, identity: Identity): boolean {
    const earlier = this.claims.get(subject);
    if (!earlier) {
      this.claims.set(subject, identity);
      return true;
    }
    const keys = Object.keys({ ...earlier, ...identity });
    const changed = keys.find((key) => key !== WRITER_KEY && !isDeepStrictEqual(earlier[key], identity[key]));
    if (changed === undefined) return false;
    const [was, is] = [earlier[changed], identity[changed]].map(brief);
    throw new UserError(
      `${this.output} holds work that cannot be mixed with this: the ${subject} differs in its ${changed} (${was}, not ${is}); use another output folder`,
    );
  }

  private async read(file: string): Promise<void> {
    for await (const { text } of readLines(file)) {
      const { format, schemaVersion = 0, claim, identity = {}, key, value } = entryOf(text);
      if (format === FORMAT && schemaVersion > VERSION) {
        throw new UserError(
          `${file} has format version ${schemaVersion}, and this vulnlens reads up to ${VERSION}; upgrade vulnlens`,
        );
      }
      if (claim !== undefined) this.admit(claim, identity);
      if (key !== undefined) this.values.set(key, value);
    }
  }

  private append(entry: Entry): void {
    const entries = this.file ? [entry] : [{ format: FORMAT, schemaVersion: VERSION }, entry];
    this.file ??= join(this.output, "work", randomUUID() + SUFFIX);
    try {
      appendFileSync(this.file, entries.map((one) => `${JSON.stringify(one)}\n`).join(""));
    } catch (error) {
      throw new UserError(`cannot write ${this.file}: ${causeOf(error)}`);
    }
  }
}

/** A line that a kill cut short holds nothing, and its work is done again. */
function entryOf(line: string): Entry {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

function brief(value: unknown): string {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "none");
  return text.length > 24 ? `${text.slice(0, 20)}…` : text;
}
