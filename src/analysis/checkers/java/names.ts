/** What a name says that its value is for. */

/** In lower case, with spaces between: `getHTTPPassword2` has `get http password 2`. */
export function wordsOf(name: string): string {
  return (name.match(/(?:MD|SHA|[Mm]d|[Ss]ha)\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(" ").toLowerCase();
}

export const PASSWORD: string = "pass ?words?|passwd|pwd|pass ?phrase";
export const KEY: string =
  "(?:secret|private|signing|sign|encryption|encrypt|cipher|crypto|master|aes|des|hmac|jwt|api) ?key";

/** These say what form a value has, and not what it is. */
const FORM = "(?: (?:str|string|text|bytes|chars|value|val|hex|base 64|num|number|\\d+))*";

/** Tests whether a name is for one of these things itself, as `resetToken` is and `tokenCount` is not. */
export function naming(things: string): (name: string) => boolean {
  const pattern = new RegExp(`(?:^| )(?:${things})${FORM}$`);
  return (name) => pattern.test(wordsOf(name));
}

/** Finds one of these among words. */
export function anyOf(words: string): RegExp {
  return new RegExp(`\\b(?:${words})\\b`);
}
