import type { Language } from "../source/syntax.js";
import type { Place } from "./places.js";

const JAVA_VALUES =
  /^(java\.lang\.)?(boolean|byte|char|short|int|long|float|double|String|Boolean|Byte|Character|Short|Integer|Long|Float|Double)$/;

/** The argument that a library function fills. It is a pointer even where its type is out of sight, as a field's is. */
export const FILLED_ARGUMENT: ReadonlyMap<string, number> = new Map([
  ..."memcpy memmove memset strcpy strncpy strlcpy strscpy strcat strncat strlcat sprintf snprintf vsprintf vsnprintf gets fgets fread copy_from_user"
    .split(" ")
    .map((name): [string, number] => [name, 0]),
  ..."read pread recv recvfrom".split(" ").map((name): [string, number] => [name, 1]),
]);

/** Whether a callee that is handed the value of `place` can change what it points to. */
export function isWritablePointer(place: Place, language: Language): boolean {
  const type = place.variable?.type;
  if (!type) return place.followed && !isJavaClass(place, language);
  if (language === "java") return type.dimensions > 0 || !JAVA_VALUES.test(type.base);
  const depth = type.pointers + type.dimensions;
  return depth === 0 ? place.followed : depth > 1 || !type.constant;
}

/** `Math.max(…)` and `System.out.println(…)` have no object of this function's to change. */
function isJavaClass({ root }: Place, language: Language): boolean {
  return language === "java" && !root.variable && /^[A-Z]/.test(root.name ?? "");
}

export function isConstant(place: Place): boolean {
  const type = place.variable?.type;
  return type?.constant === true && type.pointers === 0;
}
