import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../base/cache-sweep.js";
import { messageOf } from "../../base/errors.js";
import { Repository } from "../../base/git.js";

/** What a walk over a work tree has to ask git. The walk goes on if git is missing or refuses. */
export class Tracking {
  private readonly repository: Promise<Repository>;
  private tracked: Promise<ReadonlySet<string>> | undefined;

  constructor(
    private readonly folder: string,
    private readonly onFault: (path: string, reason: string) => void,
  ) {
    this.repository = Repository.open(folder);
  }

  /** The files of patterns for the whole repository, in order of precedence. */
  excludeFiles(): Promise<string[]> {
    return this.repository
      .then((repository) => repository.excludeFiles())
      .catch(() => [join(this.folder, ".git", "info", "exclude")]);
  }

  /** Whether git tracks this file, or anything in this folder. */
  async has(real: string): Promise<boolean> {
    this.tracked ??= this.list();
    return (await this.tracked).has(real.normalize());
  }

  private async list(): Promise<Set<string>> {
    const tracked = new Set<string>();
    const own = join(this.folder, ".git");
    if (attempt(() => statSync(own).isDirectory()) && !existsSync(join(own, "index"))) return tracked;
    try {
      for (const { path } of await (await this.repository).index()) {
        // macOS may spell an accented name with other code points than git does.
        let place = join(this.folder, path).normalize();
        for (; !tracked.has(place); place = dirname(place)) tracked.add(place);
      }
    } catch (error) {
      this.onFault(this.folder, `its ignored files, some of which git may track (${messageOf(error)})`);
    }
    return tracked;
  }
}
