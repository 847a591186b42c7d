import { TEST_PATH } from "../../ir/java/members.js";
import type { JavaClasspath } from "./classpath.js";

const SETUPS: readonly string[] = ["EnableWebSecurity", "WebSecurityConfigurerAdapter", "SecurityFilterChain"];
const LOOSENINGS: readonly string[] = ["DefaultHttpFirewall", "setAllowUrlEncodedPeriod", "setAllowUrlEncodedSlash"];

/** Spring Security's firewall refuses a request whose path has a `..` segment, however it is encoded. */
export function hasFirewall(classpath: JavaClasspath): boolean {
  const isUsed = (name: string): boolean => classpath.filesCalling(name).some((path) => !TEST_PATH.test(path));
  return SETUPS.some(isUsed) && !LOOSENINGS.some(isUsed);
}
