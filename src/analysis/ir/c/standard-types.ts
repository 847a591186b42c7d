/** The classes of the C++ library and the results of their members, since its headers are never in sight. */
import { integer } from "./operands.js";
import {
  constOf,
  pointerTo,
  referenceTo,
  type StandardType,
  spell,
  TYPES,
  type Type,
  UNKNOWN,
  unqualified,
  VOID,
} from "./types.js";
import type { Value } from "./values.js";

type Family =
  "string" | "view" | "contiguous" | "sequence" | "map" | "owner" | "optional" | "lock" | "stream" | "other";

/** `element` is a reference to one, and `itself` a reference to the object. */
type Result =
  | "size"
  | "int"
  | "long"
  | "bool"
  | "void"
  | "element"
  | "value"
  | "pointer"
  | "iterator"
  | "itself"
  | "copy"
  | "string"
  | "insertion";

function table<Key extends string>(rows: Partial<Record<Key, string>>): ReadonlyMap<string, Key> {
  return new Map(
    Object.entries<string | undefined>(rows).flatMap(([key, words = ""]) =>
      words.split(/\s+/).map((word): [string, Key] => [word.replace("_bool", " bool"), key as Key]),
    ),
  );
}

const FAMILIES = table<Family>({
  string: "string",
  view: "string_view span initializer_list",
  contiguous: "vector",
  sequence: "deque list forward_list queue stack priority_queue set multiset unordered_set unordered_multiset",
  map: "map multimap unordered_map unordered_multimap",
  owner: "unique_ptr shared_ptr weak_ptr auto_ptr unique_ptr_with_deleter",
  optional: "optional",
  lock: "lock_guard unique_lock scoped_lock shared_lock mutex recursive_mutex shared_mutex timed_mutex",
  stream: "istream ostream iostream ifstream ofstream fstream istringstream ostringstream stringstream",
  other: "pair tuple function atomic thread",
});

const CHARACTERS: Readonly<Record<string, Type>> = {
  "": TYPES.char,
  w: TYPES.wideChar,
  u8: TYPES.char,
  u16: TYPES.unsignedShort,
  u32: TYPES.unsigned,
};

/** In libstdc++. */
const SIZES: Readonly<Record<string, number>> = {
  string: 32,
  string_view: 16,
  vector: 24,
  list: 24,
  deque: 80,
  map: 48,
  set: 48,
  unordered_map: 56,
  unordered_set: 56,
  unique_ptr: 8,
  shared_ptr: 16,
  weak_ptr: 16,
  function: 32,
  mutex: 40,
};

const CONTAINER = {
  size: "size length capacity max_size count size_bytes",
  bool: "empty contains starts_with ends_with",
  void: "new delete clear reserve resize shrink_to_fit swap push_back push_front pop_back pop_front push pop remove_prefix remove_suffix",
  element: "operator[] at front back top emplace_back emplace_front",
  pointer: "data c_str",
  iterator: "begin end cbegin cend erase insert emplace find lower_bound upper_bound",
} as const;

const TEXT = {
  ...CONTAINER,
  iterator: "begin end cbegin cend",
  size: `${CONTAINER.size} find rfind find_first_of find_last_of find_first_not_of find_last_not_of copy`,
  int: "compare",
  itself: "append assign insert erase replace operator+=",
  copy: "substr subspan first last",
} as const;

const RESULTS: Readonly<Record<Family, ReadonlyMap<string, Result>>> = {
  string: table<Result>(TEXT),
  view: table<Result>(TEXT),
  contiguous: table<Result>(CONTAINER),
  sequence: table<Result>(CONTAINER),
  map: table<Result>({ ...CONTAINER, insertion: "insert emplace try_emplace insert_or_assign" }),
  owner: table<Result>({
    pointer: "get release operator->",
    element: "operator* operator[]",
    void: "reset swap",
    long: "use_count",
    bool: "expired unique",
    copy: "lock",
  }),
  optional: table<Result>({
    pointer: "operator->",
    element: "operator* value emplace",
    value: "value_or",
    bool: "has_value",
    void: "reset swap",
  }),
  lock: table<Result>({ void: "lock unlock", bool: "try_lock owns_lock" }),
  stream: table<Result>({
    itself: "operator<< operator>> read write getline ignore put flush seekg seekp unget putback",
    bool: "good bad fail eof is_open",
    long: "gcount tellg tellp readsome",
    int: "get peek",
    string: "str",
    void: "open close clear swap",
  }),
  other: table<Result>({ value: "load exchange fetch_add fetch_sub", void: "store join detach" }),
};

const STREAM_BASES = table<"std::istream" | "std::ostream">({
  "std::istream": "operator>> read readsome get getline peek ignore gcount seekg tellg unget putback",
  "std::ostream": "operator<< write put flush seekp tellp",
});

/** Members that leave their object as it is. */
const READERS =
  /^(size|length|capacity|max_size|count|empty|contains|c_str|substr|compare|r?find.*|(starts|ends)_with|has_value|use_count|is_open|good|bad|fail|eof|operator( bool|[=!<>]=|[<>+]))$/;

export const STRING: StandardType = { kind: "standard", name: "std::string", arguments: [TYPES.char] };

export function standardClass(name: string, typeArguments: readonly Type[]): StandardType {
  return { kind: "standard", name: `std::${name}`, arguments: typeArguments };
}

function shortName(type: StandardType): string {
  return type.name.slice("std::".length);
}

export function familyOf(type: StandardType): Family {
  return FAMILIES.get(shortName(type)) ?? "other";
}

/** What a model of the library needs to know of an argument's type. */
export function heldBy(type: Type): string | undefined {
  if (type.kind === "iterator") return "iterator";
  if (type.kind === "pointer") return spell(unqualified(type.to)) === spell(TYPES.char) ? "text" : undefined;
  if (type.kind !== "standard") return undefined;
  return familyOf(type) === "owner" && type.arguments[0] !== elementOf(type) && !type.name.endsWith("deleter")
    ? `${type.name}[]`
    : type.name;
}

export function standardSize(type: StandardType): number | undefined {
  return SIZES[shortName(type)];
}

/** Whether it owns nothing. */
export function isPlainStandard(type: StandardType): boolean {
  return familyOf(type) === "view" || type.name.endsWith("mutex");
}

export function elementOf(type: StandardType): Type {
  const [first = UNKNOWN, second = UNKNOWN] = type.arguments;
  const family = familyOf(type);
  if (family === "map") return standardClass("pair", [first, second]);
  if (family === "owner") return first.kind === "array" && !first.isStandard ? first.of : first;
  return type.isConst || type.name === "std::string_view" ? constOf(first) : first;
}

function iteratorOf(type: StandardType): Type {
  const isPointer = /^(string|view|contiguous)$/.test(familyOf(type));
  return isPointer
    ? pointerTo(elementOf(type))
    : { kind: "iterator", name: "std::iterator", arguments: [elementOf(type)] };
}

function memberType(owner: Type, name: string): Type | undefined {
  if (name === "size_type") return TYPES.size;
  if (owner.kind === "array")
    return name.endsWith("iterator") && !name.includes("reverse") ? pointerTo(owner.of) : undefined;
  if (owner.kind !== "standard") return undefined;
  if (name === "iterator" || name === "const_iterator") return iteratorOf(owner);
  return name === "value_type" || name === "element_type" ? elementOf(owner) : undefined;
}

/** The type that `std::name<…>` or `owner::name` stands for. */
export function standardType(name: string, typeArguments: readonly Type[], owner?: Type): Type | undefined {
  if (owner) return owner.kind === "unknown" ? undefined : memberType(owner, name);
  const [first = UNKNOWN, second] = typeArguments;
  const text = /^(w|u8|u16|u32|basic_|)(string(?:_view)?|\w*stream)$/.exec(name);
  if (text && FAMILIES.has(text[2])) return standardClass(text[2], [CHARACTERS[text[1]] ?? first]);
  if (name === "array") return second?.kind === "array" ? { ...second, of: first, isStandard: true } : undefined;
  if (name === "byte") return TYPES.unsignedChar;
  if (name === "streamsize" || name === "streamoff") return TYPES.long;
  if (name === "unique_ptr" && second) return standardClass("unique_ptr_with_deleter", typeArguments);
  return FAMILIES.has(name) ? standardClass(name, typeArguments) : undefined;
}

export function resultOf(type: StandardType, method: string, count: number): Type {
  const family = familyOf(type);
  const element =
    family === "map" && (method === "at" || method === "operator[]") ? (type.arguments[1] ?? UNKNOWN) : elementOf(type);
  if (method === "operator bool") return TYPES.bool;
  if (method === "delete") return VOID;
  const result =
    type.name.endsWith("set") && /^(insert|emplace)$/.test(method) ? "insertion" : RESULTS[family].get(method);
  switch (result) {
    case "size":
    case "int":
    case "long":
    case "bool":
      return TYPES[result];
    case "void":
      return VOID;
    case "element":
      return referenceTo(element);
    case "value":
      return element;
    case "pointer":
      return pointerTo(method === "c_str" ? constOf(element) : element);
    case "iterator":
      return iteratorOf(type);
    case "insertion":
      // With a hint before the element, it gives the iterator alone.
      if (method === "insert" && count === 2) return iteratorOf(type);
      return standardClass("pair", [iteratorOf(type), TYPES.bool]);
    case "itself":
      return referenceTo(type);
    case "copy":
      return standardClass(type.name === "std::weak_ptr" ? "shared_ptr" : shortName(type), type.arguments);
    case "string":
      return standardClass("string", type.arguments);
    default:
      return UNKNOWN;
  }
}

/** A stream's member is named after the class that declares it. `copy` and `assign` name copies of a whole object. */
export function methodName(type: StandardType, method: string): string {
  if (method === "copy") return `${type.name}::copyTo`;
  if (method === "assign") return `${type.name}::assignFrom`;
  return `${(familyOf(type) === "stream" && STREAM_BASES.get(method)) || type.name}::${method}`;
}

export function isReader(method: string): boolean {
  return READERS.test(method);
}

/** `std::cout`, `npos` and the like. */
export function standardObject(name: string, qualifiers: readonly string[]): Value | undefined {
  if (name === "npos") return { type: TYPES.size, operand: integer(-1n, TYPES.size.scalar) };
  const stream = /^(w?)c(in|out|err|log)$/.exec(name);
  if (!stream || (qualifiers.length > 0 && qualifiers[0] !== "std")) return undefined;
  const type = standardClass(stream[2] === "in" ? "istream" : "ostream", [CHARACTERS[stream[1]]]);
  return { type, operand: { op: "global", global: { id: `std::${name}`, name, isArray: false } }, place: "memory" };
}
