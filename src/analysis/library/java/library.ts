import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../../base/package.js";
import { LAMBDA } from "../../ir/java/members.js";
import type { Libraries } from "../../ir/java/symbols.js";
import { simpleName, type Type } from "../../ir/java/types.js";
import { listingsOf } from "../library.js";
import type { LibraryFile } from "../schema.js";
import { type LibraryClass, LibraryClasses } from "./classes.js";
import { LibraryMethod } from "./method.js";
import { OwnRows } from "./own-rows.js";
import type { AnnotationRow, ClassRow, JavaRow } from "./rows.js";

type Section = NonNullable<LibraryFile["java"]>;
/** By name, and also by the arguments' types where some row has a signature. */
type Members = Map<string, LibraryMethod | Map<string, LibraryMethod>>;

/** Its rows serve an object whose type is not in sight. */
const ANY_CLASS = "?";
/** By their names, these give a number or a truth. */
const GIVES_NUMBER =
  /^((get|opt|read|next|as|getAs)(Int|Integer|Long|Short|Double|Float|Boolean|Big(Decimal|Integer))(Value)?|get\w*(Timestamp|Count|Size|Length)|offset|(is|has)[A-Z]\w*)$/;
const MOST_REMEMBERED = 50_000;

/** What only a server's request has. */
const READS_REQUEST = /^get(Parameter(Values|Map|Names)?|QueryString|PathInfo|RequestURI)$/;

/** What has no rows mostly extends or copies the servlet's request and response or a ZIP's entry, and is named so. */
function namesakesOf(simple: string, method: string): string[] {
  if (/(Zip|Tar|Jar|Rar|Cpio|Archive)\w*Entry$/.test(simple)) return ["java.util.zip.ZipEntry"];
  if (/ServletResponse(Wrapper)?$/.test(simple)) return ["javax.servlet.http.HttpServletResponse"];
  const isRequest =
    /ServletRequest(Wrapper)?$/.test(simple) || (simple.endsWith("Request") && READS_REQUEST.test(method));
  return isRequest ? ["javax.servlet.http.HttpServletRequest"] : [];
}

let bundled: readonly Section[] | undefined;

function bundledSections(): readonly Section[] {
  bundled ??= readdirSync(packagePath("library", "java"))
    .sort()
    .map((name) => JSON.parse(readFileSync(packagePath("library", "java", name), "utf8")).java);
  return bundled;
}

/** What Java's libraries do: the bundled rows, with a user's own on top. */
export class JavaLibrary implements Libraries {
  private readonly classes: LibraryClasses;
  private readonly own: OwnRows | undefined;
  private readonly ownClasses: ReadonlySet<string>;
  private readonly weak: Set<string> = new Set();
  /** Those with no object and those with one, by their owners. */
  private methods: readonly Map<string, Members>[] = [new Map(), new Map()];
  private remembered = 0;

  constructor(files: readonly LibraryFile[] = []) {
    const own = files.flatMap((file) => file.java ?? []);
    const sections = [...bundledSections(), ...own];
    this.classes = new LibraryClasses(sections.map(({ classes = {} }) => classes as Record<string, ClassRow>));
    this.own = own.length > 0 ? new OwnRows(own) : undefined;
    this.ownClasses = new Set(own.flatMap(({ classes = {} }) => Object.keys(classes).flatMap((key) => key.split(" "))));
    for (const [kind, names] of sections.flatMap(({ weakAlgorithms = {} }) => Object.entries(weakAlgorithms)))
      for (const name of names ?? []) this.weak.add(`${kind} ${name.toUpperCase()}`);
  }

  classOf(name: string): LibraryClass | undefined {
    return this.classes.byName.get(name);
  }

  classNamed(qualified: string): string | undefined {
    return this.classOf(qualified.startsWith("jakarta.") ? qualified.replace("jakarta", "javax") : qualified)?.name;
  }

  classCalled(simple: string): string | undefined {
    return this.classes.called(simple);
  }

  isSubtype(name: string, of: string): boolean {
    return this.classOf(name)?.lineage.some((each) => each.name === of) ?? false;
  }

  isHarmless(name: string): boolean {
    return this.classOf(name)?.has("harmless") ?? false;
  }

  isStatic(type: string, name: string): boolean {
    const isHelper = /(Utils?|Helper|Encoder|Decoder|s)$/.test(type) && !/(Class|Address|Headers)$/.test(type);
    if (type === "java.lang.Character") return /^(is|to[LU])/.test(name);
    return isHelper || /^(valueOf|of|parse\w*|create|from\w*|get[A-Z]?Instance)$/.test(name);
  }

  isWeak(kind: "cipher" | "hash", algorithm: string): boolean {
    return listingsOf(algorithm).some((listing) => this.weak.has(`${kind} ${listing}`));
  }

  annotationOf(name: string): AnnotationRow | undefined {
    return (
      this.own?.annotationOf(name) ?? this.classOf(name)?.lineage.find(({ row }) => row.annotation)?.row.annotation
    );
  }

  field(owners: readonly string[], name: string): ReturnType<Libraries["field"]> {
    const holder = this.lineageOf(owners).find(({ row }) => row.fields && Object.hasOwn(row.fields, name));
    const row = this.own?.fieldOf(owners, name) ?? holder?.row.fields?.[name];
    if (!row) return undefined;
    const { type, value, source } = row;
    const label = `${simpleName(owners[0] ?? "")}.${name}`;
    const read = source && new LibraryMethod(label, name, false, [{ source }], true, undefined, undefined);
    return { type: type === undefined ? undefined : holder?.typeOf(type), value, read };
  }

  method(owners: readonly string[], name: string, given: readonly Type[], hasObject: boolean): LibraryMethod {
    if (this.remembered >= MOST_REMEMBERED) [this.methods, this.remembered] = [[new Map(), new Map()], 0];
    const byOwner = this.methods[Number(hasObject)];
    const owner = owners.length === 1 ? owners[0] : owners.join();
    const byName: Members = byOwner.get(owner) ?? new Map();
    if (byName.size === 0) byOwner.set(owner, byName);
    const known = byName.get(name);
    if (known instanceof LibraryMethod) return known;
    const key =
      known && given.map((type) => `${type.declared ? this.namesOf(type) : type.name}${type.dimensions}`).join(" ");
    const overload = key === undefined ? undefined : known?.get(key);
    if (overload) return overload;
    let isOverloaded = false;
    const method = this.find(owners, name, hasObject, (signature) => {
      isOverloaded = true;
      return this.fits(signature, given);
    });
    this.remembered++;
    if (key === undefined) byName.set(name, isOverloaded ? new Map() : method);
    else known?.set(key, method);
    return method;
  }

  ownMethod(
    ownersOf: () => readonly string[],
    name: string,
    given: readonly Type[],
    hasObject: boolean,
  ): LibraryMethod | undefined {
    if (!this.own) return undefined;
    const owners = ownersOf();
    const rows = this.own.rowsOf([...owners, ...this.lineageOf(owners).map((each) => each.name)], name);
    if (!rows) {
      const bases = this.own.spellingsOf(owners).slice(2 * owners.length);
      const described = [
        ...owners.filter((owner) => this.ownClasses.has(owner)),
        ...bases.flatMap((base) => this.classNamed(base) ?? this.classCalled(base) ?? []),
      ];
      const method = described.length > 0 ? this.method(described, name, given, hasObject) : undefined;
      return method?.isListed ? method : undefined;
    }
    const written = rows[0].returns;
    const returns = written ? { name: this.classCalled(written) ?? written, parameters: [], dimensions: 0 } : undefined;
    const usual = this.method(owners, name, given, hasObject);
    return new LibraryMethod(usual.name, name, hasObject, rows, true, returns ?? usual.returns, usual.lambda);
  }

  private namesOf({ declared }: Type): string {
    return declared?.lineage.flatMap((each) => (each.declared ? [] : each.name)).join() || "project";
  }

  private lineageOf(owners: readonly string[]): LibraryClass[] {
    return owners.flatMap((owner) => this.classOf(owner)?.lineage ?? []);
  }

  private find(
    owners: readonly string[],
    name: string,
    hasObject: boolean,
    fits: (signature: readonly string[]) => boolean,
  ): LibraryMethod {
    const simple = simpleName(owners[0] ?? "");
    const label = name === "new" ? `new ${simple}` : simple ? `${simple}.${name}` : name;
    const listed = this.lineageOf(owners);
    const lineage = hasObject && listed.length === 0 ? this.lineageOf(namesakesOf(simple, name)) : listed;
    const common = this.lineageOf(hasObject ? [...(owners.length === 0 ? [ANY_CLASS] : []), "java.lang.Object"] : []);
    for (const holder of name === "new" ? lineage.filter((each) => each.name === owners[0]) : [...lineage, ...common]) {
      const rows = holder.rowsOf(name, fits);
      if (!rows) continue;
      const [returns, lambda] = [rows.find((row) => row.returns)?.returns, rows.find((row) => row.lambda)?.lambda];
      const isChained = returns === undefined && (rows[0].mutates || rows[0].model === "append" || holder.row.fluent);
      const type = isChained ? "this" : returns;
      const types = lambda?.map((each) => holder.typeOf(each));
      return new LibraryMethod(label, name, hasObject, rows, true, type ? holder.typeOf(type) : undefined, types);
    }
    if (hasObject && GIVES_NUMBER.test(name) && !lineage.some(({ row }) => row.fluent))
      return new LibraryMethod(label, name, hasObject, [{ value: "clean", from: [] }], false, undefined, undefined);
    const [carries, isFluent] = [
      lineage.some(({ row }) => row.carries),
      hasObject && lineage.some(({ row }) => row.fluent),
    ];
    const row: JavaRow | undefined = isFluent
      ? carries
        ? { mutates: true }
        : { model: "same" }
      : carries
        ? { from: ["this", "0+"] }
        : undefined;
    return new LibraryMethod(
      label,
      name,
      hasObject,
      row ? [row] : [],
      false,
      isFluent ? lineage[0].typeOf("this") : undefined,
      undefined,
    );
  }

  private fits(signature: readonly string[], given: readonly Type[]): boolean {
    const isOpen = signature.at(-1) === "..";
    const count = signature.length - Number(isOpen);
    if (isOpen ? given.length < count : given.length !== count) return false;
    return signature.slice(0, count).every((written, at) => {
      const type = given[at];
      if (written === "_" || written === "Object" || type.name === "" || type.name === "null") return true;
      if (type === LAMBDA) return !/^([a-z]+|String|File|Path|Class)(\[\])*$/.test(written);
      const simple = written.replaceAll("[]", "");
      if ((written.length - simple.length) / 2 !== type.dimensions) return false;
      const names = [type, ...(type.declared?.lineage ?? [])].flatMap(({ name }) => [
        name,
        ...this.lineageOf([name]).map((each) => each.name),
      ]);
      return simple === "Object" || names.some((each) => simpleName(each) === simpleName(simple));
    });
  }
}
