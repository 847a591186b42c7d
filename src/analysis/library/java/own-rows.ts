/** The short forms that users write, in which a type may go by its simple name, and a method by its own. */
import { simpleName } from "../../ir/java/types.js";
import { Table } from "../names.js";
import type { LibraryFile } from "../schema.js";
import type { AnnotationRow, FieldRow, JavaRow, Source } from "./rows.js";

type Section = NonNullable<LibraryFile["java"]>;

const MOST_SUPERTYPES = 8;
const COLLECTION_MODELS: Readonly<Record<string, string>> = {
  add: "add",
  put: "put",
  get: "get",
  last: "get",
  remove: "get",
};

export class OwnRows {
  private readonly calls: Table<JavaRow> = new Table();
  private readonly validators: Table<NonNullable<Section["validators"]>[string]> = new Table();
  private readonly constants: Table<number | string> = new Table();
  private readonly supertypes: Table<string> = new Table();
  private readonly annotations: Table<Source> = new Table();

  constructor(sections: readonly Section[]) {
    for (const section of sections) {
      this.calls.add(section.calls);
      this.validators.add(section.validators);
      this.constants.add(section.constants);
      this.supertypes.add(section.supertypes);
      this.annotations.add(section.annotations);
    }
  }

  rowsOf(owners: readonly string[], method: string): JavaRow[] | undefined {
    const typed = this.spellingsOf(owners).map((owner) => this.calls.exactly(`${owner}.${method}`));
    const row = typed.find(Boolean) ?? (method === "new" ? undefined : this.calls.get(`.${method}`));
    const tests = (this.validators.get(method) ?? []).flatMap(({ of, passes, ...test }) =>
      (passes === undefined ? [true, false] : [passes]).map(
        (answer): JavaRow => ({ validates: { ...test, passes: answer, of: of === "this" ? of : "0+" } }),
      ),
    );
    const rows = row ? [completed(row), ...tests] : tests;
    return rows.length > 0 ? rows : undefined;
  }

  fieldOf(owners: readonly string[], name: string): FieldRow | undefined {
    const spellings = [...this.spellingsOf(owners).map((owner) => `${owner}.${name}`), name];
    const value = spellings.map((each) => this.constants.exactly(each)).find((each) => each !== undefined);
    return value === "local" ? { source: value } : typeof value === "number" ? { value } : undefined;
  }

  annotationOf(name: string): AnnotationRow | undefined {
    const source = this.annotations.exactly(name) ?? this.annotations.exactly(simpleName(name));
    return source && { source };
  }

  /** With the supertypes that the rows give them. */
  spellingsOf(owners: readonly string[]): string[] {
    const all = owners.flatMap((owner) => [owner, simpleName(owner)]);
    for (const each of all) {
      const base = this.supertypes.exactly(each);
      if (base !== undefined && !all.includes(base) && all.length < 2 * owners.length + MOST_SUPERTYPES) all.push(base);
    }
    return all;
  }
}

/** A short row's result holds all that the call is given, unless it says otherwise. */
function completed(row: JavaRow): JavaRow {
  const model = row.model ?? COLLECTION_MODELS[row.collection ?? ""];
  const isClean = /^(clean|number|length|size|count)$/.test(row.value ?? "");
  if (row.flaw === "weak-random") return { source: "random" };
  // A parser does harm when it is given input, not when it is made.
  const { needsSecured, ...rest } = row;
  if (needsSecured?.flaw === "xml-entities")
    return completed({ ...rest, sinks: { ...row.sinks, xml: ["this", "0+"] }, through: needsSecured.of });
  return { from: isClean ? [] : row.into === undefined && !row.mutates ? ["this", "0+"] : undefined, ...row, model };
}
