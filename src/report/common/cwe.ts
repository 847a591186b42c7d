/** MITRE's page on a weakness, such as `CWE-89`. */
export function cweAddress(cwe: string): string {
  return `https://cwe.mitre.org/data/definitions/${cwe.replace(/\D/g, "")}.html`;
}

/** A weakness's title, as the start of a sentence. */
export function sentenceCase(title: string): string {
  return title.charAt(0).toUpperCase() + title.slice(1);
}
