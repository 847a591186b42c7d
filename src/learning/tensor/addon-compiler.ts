import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { packagePath } from "../../base/package.js";
import { findProgram } from "../../base/programs.js";

export const ADDON_SOURCE: string = packagePath("kernels", "native.c");

const TARGETS: Partial<Record<NodeJS.Architecture, Record<string, string[]>>> = {
  x64: { avx512: ["-DLANES=16", "-mavx512f", "-mfma"], avx2: ["-DLANES=8", "-mavx2", "-mfma"] },
  arm64: { neon: ["-DLANES=4"] },
};
const FLAGS = ["-std=gnu11", "-O3", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno"];

/** All that decides the addon's content, besides its source and the compiler. */
export const ADDON_RECIPE: string = JSON.stringify([process.platform, process.arch, TARGETS, FLAGS]);

/** Gives a function that compiles the addon in an empty folder and returns its path. Either throws the reason why not. */
export function findAddonCompiler(): (folder: string) => string {
  const { platform, arch, env, execPath } = process;
  const targets = TARGETS[arch];
  if (!targets || platform === "win32") throw new Error(`there is no native back end for ${platform} on ${arch}`);
  const headers = resolve(env.npm_config_nodedir || join(execPath, "..", ".."), "include", "node");
  if (!existsSync(join(headers, "node_api.h"))) throw new Error(`Node's headers are not in ${headers}`);
  const [name, ...options] = (env.CC?.trim() || "cc").split(/\s+/);
  const compiler = name === basename(name) ? findProgram(name) : resolve(name);
  if (!compiler || !existsSync(compiler)) throw new Error(`the C compiler ${name} was not found`);

  return (folder) => {
    const run = (...words: string[]): void => {
      const all = [...options, ...FLAGS, ADDON_SOURCE, ...words];
      const { status, stderr, error } = spawnSync(compiler, all, { cwd: folder, encoding: "utf8" });
      if (status === 0) return;
      const detail = error?.message ?? /error: (.*)/.exec(stderr)?.[1];
      throw new Error(`the C compiler ${name} failed${detail ? `: ${detail}` : ""}`);
    };
    for (const [target, flags] of Object.entries(targets))
      run("-c", `-DTARGET=${target}`, ...flags, "-o", `${target}.o`);
    const objects = Object.keys(targets).map((target) => `${target}.o`);
    const linking = platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [];
    run(...objects, "-shared", "-I", headers, ...linking, "-o", "native.node");
    return join(folder, "native.node");
  };
}
