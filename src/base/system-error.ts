import { getSystemErrorMap } from "node:util";
import { messageOf } from "./errors.js";

/** The cause alone, such as "permission denied", without the call and the absolute path that Node adds. */
export function causeOf(error: unknown): string {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}
