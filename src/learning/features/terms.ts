/** A word or a combination of words, as a 32-bit hash. Models store these, so the functions here must never change. */
export type Term = number;

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

export function termOf(text: string): Term {
  let hash = FNV_OFFSET;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return hash;
}

/** The term for an ordered pair of terms or small integers. */
export function join(first: Term, second: Term): Term {
  const mixed = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
}

function isUpper(code: number): boolean {
  return code >= 65 && code <= 90;
}

function isLower(code: number): boolean {
  return code >= 97 && code <= 122;
}

/** Adds a name's words in lower case, each joined to `role`: `readXMLHeader_v2` has read, xml, header and v. */
export function addWords(terms: Term[], role: Term, name: string): void {
  for (let at = 0; at < name.length; ) {
    const start = at;
    while (at < name.length && isUpper(name.charCodeAt(at))) at++;
    if (at - start > 1 && at < name.length && isLower(name.charCodeAt(at))) at--;
    else while (at < name.length && isLower(name.charCodeAt(at))) at++;
    if (at === start) {
      at++;
      continue;
    }
    let hash = FNV_OFFSET;
    for (let letter = start; letter < at; letter++) hash = Math.imul(hash ^ (name.charCodeAt(letter) | 32), FNV_PRIME);
    terms.push(join(role, hash));
  }
}
