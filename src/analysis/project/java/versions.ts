/** Which versions of its libraries a project's Maven files ask for. Some are safe by default from a version on. */

const DEPENDENCY = /<artifactId>\s*([^<\s]+)\s*<\/artifactId>\s*<version>\s*([^<\s]+)/g;
const PROPERTY = /<([\w.-]+)>\s*(\d[^<\s]*)\s*<\/\1>/g;

/** By artifact, and by `${property}`. */
export function versionsIn(pom: string): Record<string, string> {
  const text = pom.replace(/<!--[\s\S]*?-->/g, "");
  return Object.fromEntries([
    ...Array.from(text.matchAll(DEPENDENCY), ([, artifact, version]) => [artifact, version]),
    ...Array.from(text.matchAll(PROPERTY), ([, name, version]) => [`\${${name}}`, version]),
  ]);
}

/** Whether the project asks for the library, and everywhere for that version or a later one. */
export function isAtLeast(poms: readonly Readonly<Record<string, string>>[], artifact: string, least: string): boolean {
  const valuesOf = (name: string): string[] => poms.flatMap((pom) => (Object.hasOwn(pom, name) ? pom[name] : []));
  const asked = valuesOf(artifact).flatMap((version) => (version.startsWith("$") ? valuesOf(version) : version));
  return (
    asked.length > 0 &&
    asked.every((version) => /^\d/.test(version) && version.localeCompare(least, "en", { numeric: true }) >= 0)
  );
}
