#!/usr/bin/env bash
# Installs the committed tree into empty projects, from a tarball and from a git URL, and uses the command and the API.
# Usage: scripts/check-install.sh [NODE…], where each NODE is a node executable with its npm beside it.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd -P)
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
export VULNLENS_CACHE="$work/cache" npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
[ $# -gt 0 ] || set -- "$(command -v node)"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

quietly() {
  "$@" >"$work/log" 2>&1 || fail "$* in $PWD"$'\n'"$(tail -n 30 "$work/log")"
}

git clone -q "$repository" "$work/clone"
cd "$work/clone"
quietly npm ci
# `npm ci` has built it.
quietly npm pack --ignore-scripts --pack-destination "$work"
tarball=$(echo "$work"/vulnlens-*.tgz)
tar -xzf "$tarball" -C "$work"
for file in $(git ls-files library models schemas) dist/types/index.d.ts LICENSE; do
  [ -f "$work/package/$file" ] || fail "the package lacks $file"
done
! find "$work/package" -name '*.node' -o -name '*.bytecode*' | grep . || fail "the package holds one machine's code"
! grep -rlF -e "$work" -e "$repository" "$work/package" || fail "the package holds a path of this machine"
echo "ok: the package's contents ($(du -k "$tarball" | cut -f1) KB)"

cat >"$work/flaw.c" <<'C'
void run(int socket) {
  char command[64];
  recv(socket, command, sizeof command, 0);
  system(command);
}
C
cat >"$work/use.ts" <<'TS'
import { scan, UserError } from "vulnlens";

const { functions } = await scan(["flaw.c"]);
const cwes: (string | null)[] = functions.flatMap(({ findings }) => findings.map(({ cwe }) => cwe));
if (!cwes.includes("CWE-78")) throw new Error("the flaw was not found");
// @ts-expect-error The types are real, and not `any`.
if (functions[0]?.nothing) throw new UserError("unreachable");
TS

# Arguments: node, what to install, and "native" or "wasm", which is to say with a compiler or without.
check() (
  PATH="$(dirname "$1"):$PATH"
  [ "$3" = native ] || export CC="$work/no-compiler"
  cd "$(mktemp -d "$work/a project.XXXXXX")"
  echo '{ "type": "module", "private": true }' >package.json
  cp "$work/flaw.c" "$work/use.ts" .
  quietly npm install "$2"
  vulnlens=node_modules/.bin/vulnlens
  [[ $($vulnlens --version) == *"($3"* ]] || fail "$($vulnlens --version) is not the $3 back end"
  [ -n "$(find node_modules/vulnlens/dist -name "*$(node --version)*.bytecode")" ] || fail "no bytecode was saved"
  status=0
  $vulnlens scan flaw.c >report.txt || status=$?
  [ $status = 1 ] && grep -q CWE-78 report.txt || fail "scan exited with $status: $(cat report.txt)"
  for format in json sarif html; do
    $vulnlens scan flaw.c --format $format --output report.$format || [ $? = 1 ] || fail "scan --format $format"
  done
  quietly $vulnlens graph flaw.c --format svg
  # Training starts worker threads, which must find their own files in the package.
  echo '{"before":"int f(int *a){return a[9];}","after":"int f(int *a){return a[0];}","split":"train"}' >data.jsonl
  quietly $vulnlens train data.jsonl --from lens --epochs 1 --jobs 2 --output tuned.safetensors
  quietly "$work/clone/node_modules/.bin/tsc" --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess \
    --skipLibCheck false --module nodenext --target es2022 use.ts
  quietly node use.js
  echo "ok: Node $(node --version), npm $(npm --version), $([ "$2" = "$tarball" ] && echo tarball || echo git URL), $3"
)

for node in "$@"; do
  for package in "$tarball" "git+file://$work/clone"; do
    check "$node" "$package" native
    check "$node" "$package" wasm
  done
done

# pre-commit installs a hook in this way.
quietly npm install --global --install-links --prefix "$work/global" "git+file://$work/clone"
quietly "$work/global/bin/vulnlens" --version
echo "ok: a global install from a git URL"
