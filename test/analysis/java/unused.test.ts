import { describe, expect, it } from "vitest";
import { file, rulesIn, twins } from "./helpers.js";

const CIPHER = 'javax.crypto.Cipher.getInstance("DES");';
const named = (count: number, name: string, text: (name: string) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${name}${at}.java`, file(text(name + at))]));
const PLAIN = named(50, "C", (name) => `class ${name} {}`);
const CONTROLLERS = named(3, "Web", (name) => `@RestController class ${name} {}`);

/** A class of helpers, and after a `---` the statements of a handler. */
function library(code: string) {
  const [helpers, statements = ""] = code.split("---");
  const handler = `class Page { @GetMapping("/") void get() throws Exception { ${statements} } }`;
  return { ...PLAIN, "Locks.java": file(helpers), "Page.java": file(handler) };
}

describe("code of an application that nothing runs", () => {
  twins(
    "weak-cipher",
    {
      "called only by what is not called": `class Locks { static void a() { b(); } static void b() { ${CIPHER} } } --- [[Locks.a();|]]`,
      "calling itself": `class Locks { static void a() { b(); } static void b() { a(); ${CIPHER} } } --- [[Locks.a();|]]`,
      "an object's method": `class Locks { void lock() { ${CIPHER} } } --- [[new Locks().lock();|]]`,
      "a method that is passed on": `class Locks { void lock() { ${CIPHER} } } --- [[List.of(new Locks()).forEach(Locks::lock);|]]`,
      "a constructor": `class Locks { Locks() { ${CIPHER} } } --- [[Supplier<Locks> s = Locks::new;|]]`,
      "an initialiser": `class Locks { static int size; static { ${CIPHER} } } --- [[int size = Locks.size;|]]`,
      "a nested class that is never made": `class Locks { static void a() { new Task(); }
        static class Task implements Runnable { public void run() { ${CIPHER} } } } --- [[Locks.a();|]]`,
      "a helper's trial": `class [[Locks|LockUtils]] { public static void main(String[] a) { b(); } static void b() { ${CIPHER} } }`,
      "a method that a framework finds": `class Locks { [[@Scheduled|@Deprecated]] void lock() { ${CIPHER} } }`,
      "a class that a framework finds": `[[@Component|]] class Locks { public void lock() { ${CIPHER} } }`,
      "a class that a setting may name": `class Locks [[implements Runnable|]] { public void run() { ${CIPHER} } }`,
    },
    (code) => ({ ...library(code), ...CONTROLLERS }),
  );

  it("is still reported in a library, whose users may call it", () => {
    const files = library(`public class Locks { public void lock() { ${CIPHER} } }`);
    expect(rulesIn(files)).toEqual(["weak-cipher"]);
    expect(rulesIn({ ...files, ...CONTROLLERS }, { threats: ["library"] })).toEqual(["weak-cipher"]);
  });
});
