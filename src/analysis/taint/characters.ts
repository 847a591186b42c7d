/** The characters, and the few sequences, without which some harm cannot be done. A set of them is a mask. */

const CHARACTERS = "'\"<>&/\\. \n;|$`*():@=,?#{}%-";
export const LETTERS: number = 1 << CHARACTERS.length;
/** Two dots in a row. */
export const DOTS: number = LETTERS << 1;
/** A slash at the start. */
export const ABSOLUTE: number = LETTERS << 2;
export const EVERYTHING: number = (ABSOLUTE << 1) - 1;
const SAMPLES = `${CHARACTERS}a`;

export function maskOf(characters: string): number {
  let mask = 0;
  for (const character of characters) {
    const at = CHARACTERS.indexOf(character);
    mask |= at >= 0 ? 1 << at : /[a-z]/i.test(character) ? LETTERS : 0;
  }
  return mask;
}

export const SLASH: number = maskOf("/");
const DOT: number = maskOf(".");

/** With the sequences that cannot be spelt without them. */
export function lacking(mask: number): number {
  return mask | (mask & DOT ? DOTS : 0) | (mask & SLASH ? ABSOLUTE : 0);
}

/** What a text lacks if each of its characters is `allowed`. */
export function lackedUnless(allowed: (character: string) => boolean): number {
  const isAllowed = (sample: string): boolean => (sample === "a" ? [..."azsAZ"].some(allowed) : allowed(sample));
  return lacking([...SAMPLES].reduce((mask, sample) => (isAllowed(sample) ? mask : mask | maskOf(sample)), 0));
}

/** What a text lacks if it does not hold this one. */
export function lackedWithout(text: string): number {
  if (text === ".." || text === "../") return DOTS;
  return text.length === 1 ? lacking(maskOf(text) & ~LETTERS) : 0;
}
