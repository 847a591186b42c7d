import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { callsOf } from "./helpers.js";

const hasCompiler =
  spawnSync("cc", ["--version"]).status === 0 && process.platform === "linux" && process.arch === "x64";

/** Has the C compiler confirm the number that each expression folds to. */
function confirm(declarations, expressions) {
  const calls = callsOf({
    "a.c": `${declarations}\nvoid f(void) {\n${expressions.map((each) => `g(${each});`).join("\n")}\n}`,
  });
  const assertions = expressions.map(
    (each, index) => `_Static_assert((${each}) == ${calls[index].arguments[0].value.value}, "${index}");`,
  );
  const input = `${declarations}\n${assertions.join("\n")}`;
  expect(
    spawnSync("cc", ["-xc", "-w", "-fwrapv", "-fsyntax-only", "-Wno-packed-bitfield-compat", "-"], {
      input,
      encoding: "utf8",
    }).stderr,
  ).toBe("");
}

const integer = fc.constantFrom(
  "char",
  "unsigned char",
  "short",
  "unsigned short",
  "int",
  "unsigned",
  "long",
  "unsigned long long",
);

describe.skipIf(!hasCompiler)("against the C compiler", () => {
  it("lays out structs and unions", () => {
    const { record } = fc.letrec((tie) => ({
      member: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(integer, fc.constantFrom("long double", "float", "void *", "_Bool")).map((type) => `${type} @;`),
        fc.tuple(integer, fc.nat(5)).map(([type, length]) => `${type} @[${length}];`),
        fc.tuple(integer, fc.nat(8)).map(([type, bits]) => `${type} ${bits ? "@" : ""}:${bits};`),
        fc.constantFrom(
          "char @ __attribute__((aligned(8)));",
          "enum { @ = -1 } @;",
          "enum __attribute__((packed)) { @ = 300 } @;",
        ),
        fc.tuple(tie("record"), fc.constantFrom(";", "@;", "@[2];")).map((parts) => parts.join(" ")),
      ),
      record: fc
        .tuple(fc.constantFrom("struct", "struct", "union"), fc.array(tie("member"), { maxLength: 5 }), fc.nat(4))
        .map(
          ([tag, members, packing]) =>
            `${tag} { ${members.join(" ")} char @; } ${packing ? "" : "__attribute__((packed))"}`,
        ),
    }));
    let names = 0;
    const records = fc.sample(record, { seed: 1, numRuns: 300 }).map((text, index) => {
      const declaration = `typedef ${text.replace(/@/g, () => `m${names++}`)} T${index};`;
      return {
        declaration,
        measures: [`sizeof(T${index})`, `_Alignof(T${index})`, `__builtin_offsetof(T${index}, m${names - 1})`],
      };
    });
    confirm(
      records.map(({ declaration }) => declaration).join("\n"),
      records.flatMap(({ measures }) => measures),
    );
  });

  it("folds constants with their promotions and conversions", () => {
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(
          "0",
          "1",
          "7u",
          "-3",
          "255",
          "'\\xf0'",
          "0x80000000",
          "2147483648",
          "017",
          "0xffffffffffffffff",
          "5LL",
          "sizeof(int)",
        ),
        fc.tuple(integer, tie("expression")).map(([type, operand]) => `(${type})(${operand})`),
        fc
          .tuple(fc.constantFrom("-", "~", "!", "sizeof"), tie("expression"))
          .map(([operator, operand]) => `${operator}(${operand})`),
        fc
          .tuple(tie("expression"), fc.constantFrom(..."+ - * & | ^ < >= == && ||".split(" ")), tie("expression"))
          .map((parts) => `(${parts.join(" ")})`),
        fc
          .tuple(tie("expression"), fc.constantFrom("/ 3", "% 7u", ">> 3", "<< 5"))
          .map((parts) => `(${parts.join(" ")})`),
        fc
          .tuple(tie("expression"), tie("expression"), tie("expression"))
          .map(([test, yes, no]) => `(${test} ? ${yes} : ${no})`),
      ),
    }));
    const halves = (each) => [`(int)(${each})`, `(int)((long long)(${each}) >> 32)`];
    confirm("", fc.sample(expression, { seed: 2, numRuns: 600 }).flatMap(halves));
  });
});
