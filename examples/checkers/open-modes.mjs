// A checker of your own. Run it with `node open-modes.mjs FOLDER`.
import { scan } from "vulnlens";

const rule = {
  id: "world-writable-file",
  cwe: 732,
  title: "file that anyone may write",
  severity: "medium",
  fix: "Leave the bit 0002 out of the mode.",
  evidence: { constant: 0.8 },
  examples: {
    flawed: 'void f(int isShared) { chmod("log", isShared ? 0666 : 0600); }',
    safe: 'void f(int isShared) { chmod("log", isShared ? 0660 : 0600); }',
  },
};

const checker = {
  rules: [rule],
  start: (run) => ({
    // It is called once for each path, with the values that the arguments have there.
    onCall(state, { name, values: [, mode] }) {
      if (!/^f?chmod$/.test(name) || mode?.kind !== "number" || !(mode.value & 0o002)) return;
      const harm = () => `${name} sets the mode 0${mode.value.toString(8)}, which lets anyone write.`;
      run.report(state, { rule, evidence: "constant", causes: [], harm });
    },
  }),
};

const { functions } = await scan(process.argv.slice(2), { checkers: [checker] });
for (const { path, findings } of functions)
  for (const { line, title, steps } of findings) console.log(`${path}:${line}: ${title}: ${steps.at(-1).message}`);
