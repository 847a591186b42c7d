/**
 * A value kept on other objects, unseen by copies and comparisons. A `WeakMap` does the same, but V8 frees its values
 * only in a full collection, so every file's tokens and syntax would outlive their use.
 */
export class Attachment<Owner extends object, Value> {
  private readonly key: symbol = Symbol();

  get(owner: Owner): Value | undefined {
    return (owner as Record<symbol, Value | undefined>)[this.key];
  }

  set(owner: Owner, value: Value): void {
    Reflect.defineProperty(owner, this.key, { value, writable: true });
  }
}
