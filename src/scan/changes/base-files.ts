import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { attempt } from "../../base/cache-sweep.js";
import { readSourceNow } from "../../code/source/files.js";
import { holds } from "../files/root.js";
import { hasContent } from "./change.js";
import type { Snapshot } from "./snapshot.js";

/** Reads files of settings as they were at a base, and notes which of them the change has touched. */
export class BaseFiles {
  /** Absolute paths. */
  readonly changed: Set<string> = new Set();

  constructor(
    readonly base: Snapshot,
    private readonly index: Snapshot,
  ) {}

  /**
   * The file's bytes, or "same" if the one on disk will do. Undefined if the base has none. A file that `isNamed`, by
   * an option or the config, and that git has never tracked is no part of any change: CI may have made it.
   */
  async bytes(path: string, isNamed: boolean): Promise<Uint8Array | "same" | undefined> {
    const { base, index } = this;
    const named = resolve(path);
    const [earlier, present] = [await base.follow(named), attempt(() => realpathSync.native(named))];
    const blob = base.blobs.get(earlier);
    const isApart = !holds(base.folder, earlier) || (isNamed && !index.blobs.has(earlier));
    if (earlier === present && (blob ? hasContent(earlier, blob.id) : isApart)) return "same";
    if (blob || existsSync(named)) this.changed.add(named);
    return (await base.bytes([earlier])).get(earlier);
  }

  /** Whether the base or the index has the file, or a link that leads to it. */
  async isTracked(path: string): Promise<boolean> {
    const named = resolve(path);
    return this.base.blobs.has(await this.base.follow(named)) || this.index.blobs.has(await this.index.follow(named));
  }

  async text(path: string, isNamed: boolean): Promise<string | undefined> {
    const bytes = await this.bytes(path, isNamed);
    return bytes === "same" ? attempt(() => readSourceNow(path)) : bytes && legacyHookDecode(bytes, "utf-8");
  }
}
