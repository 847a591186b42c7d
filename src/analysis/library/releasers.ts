/** What a project's callers do with what a function gives them. Those that hand it on count as neither. */
export interface Convention {
  /** For null, before they use it. */
  readonly tested: number;
  readonly untested: number;
  readonly released: number;
  readonly unreleased: number;
}

const RELEASE = /(?:free|destroy|release|unref|delete|dispose|cleanup|close|deinit)(?!ze|[a-z]*(?:list_|d_))|_fini$/i;

/**
 * Whether a function's name says that it releases something. A name proves nothing, so it never makes a value count
 * as freed. It only shows that the caller took itself to be the owner.
 */
export function isNamedAsRelease(name: string, argumentCount: number): boolean {
  // With more arguments, `put` adds them to the first.
  return RELEASE.test(name) || (argumentCount === 1 && /_put$/i.test(name));
}

/** Names what a function gives: its result, or what it stores through an argument. */
export function productOf(callee: string, argument?: number): string {
  return argument === undefined ? callee : `${callee}#${argument}`;
}

/** Names those of a function's calls whose last argument is null. */
export function withNullDefault(callee: string): string {
  return `${callee}(NULL)`;
}
