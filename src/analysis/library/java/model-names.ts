/** What a row may give as its `model`. `invoke` is the method of a functional interface, and `taint/models` has the rest. */
export const MODEL_NAMES: readonly string[] = `
  absolutePath add addAll addEach addFirst addWords afterLast allMatch anyMatch append baseName catch charAt clear collect
  compile concat concatenate contains containsAny copyFields copyOf either element endsWith entries equals field filter
  flatten format get getAttribute getField getOrDefault group has holderOf indexOf invoke isAbsolute isEmpty isFolderOf isNotEmpty isOnUnix join
  joinPath key keys last lastIndexOf listOf loadProperties mapOf matcher matcherFind matcherMatches matcherReplace
  matches matchesPattern max newArray newBuilder newWords noneMatch normalisePath orElse parent pathIn pathInside present property put putAll
  putIfAbsent relativise remove removeAttribute removeKey reorder replace replaceAll replaceChars replaceEach requireMatch resolvePath resource retain same serialise setAttribute
  setField setLength showPage split startsWith startsWithFolder statement substring take throw toArray url values withoutDotSegments withoutDots`
  .trim()
  .split(/\s+/);
