#!/usr/bin/env bash
# Installs the committed tree in each documented way, and uses the command and the API.
# Usage: scripts/check-install.sh [MANAGER…], where each MANAGER is an npm, pnpm or yarn executable. All run on the
# `node` that is on PATH, which needs a C compiler and its headers.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd -P)
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true
[ $# -gt 0 ] || set -- "$(command -v npm)"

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
! find "$work/package" -name '*.node' | grep . || fail "the package holds one machine's code"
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
echo '{"before":"int f(int *a){return a[9];}","after":"int f(int *a){return a[0];}","split":"train"}' >"$work/data.jsonl"

# Yarn takes no git URL that names a file.
port=$((20000 + RANDOM % 10000))
url="git://127.0.0.1:$port/vulnlens.git"
git clone -q --bare "$work/clone" "$work/served/vulnlens.git"
git daemon --listen=127.0.0.1 --port=$port --export-all --base-path="$work/served" --detach --pid-file="$work/pid"
trap 'kill "$(cat "$work/pid")"; rm -rf "$work"' EXIT

# The commands of docs/guide/install.md. Arguments: the manager with its major version, and the way to install.
install() {
  case "$1 $2" in
  npm*" tarball") npm install --save-dev "$tarball" ;;
  npm*" git") npm install --save-dev --allow-git=root "$url" ;;
  npm*" global-tarball") npm install --global --prefix "$PWD/global" "$tarball" ;;
  npm*" global-git") npm install --global --prefix "$PWD/global" --install-links --allow-git=root "$url" ;;
  pnpm*" tarball") pnpm add --save-dev "$tarball" ;;
  pnpm*" git") pnpm add --save-dev --allow-build="vulnlens@git+$url" "$url" ;;
  pnpm*" global-tarball") PNPM_HOME="$PWD/global" pnpm add --global "$tarball" ;;
  yarn*" tarball") yarn add --dev "$tarball" ;;
  "yarn1 git") yarn add --dev "$url" ;;
  "yarn1 global-tarball") yarn global add --prefix "$PWD/global" --global-folder "$PWD/global" "$tarball" ;;
  yarn*" git") yarn config set approvedGitRepositories --json "[\"$url\"]" && yarn add --dev "vulnlens@$url" ;;
  *) return 1 ;;
  esac
}

check() (
  cd "$(mktemp -d "$work/a project.XXXXXX")"
  export VULNLENS_CACHE="$PWD/cache" PATH="$PWD/node_modules/.bin:$PWD/global/bin:$PATH"
  echo '{ "type": "module", "private": true }' >package.json
  cp "$work/flaw.c" "$work/use.ts" "$work/data.jsonl" .
  quietly install "$1" "$2"
  # Yarn's Plug'n'Play has no node_modules.
  run=(env)
  [ ! -f .pnp.cjs ] || run=(yarn exec)
  vulnlens() { "${run[@]}" vulnlens "$@"; }

  version=$(CC="$work/no-compiler" vulnlens --version)
  [[ $version == *"(wasm: the C compiler "* ]] || fail "without a compiler, the version is $version"
  status=0
  vulnlens scan flaw.c >report.txt || status=$?
  [ $status = 1 ] && grep -q CWE-78 report.txt || fail "scan exited with $status: $(cat report.txt)"
  for format in json sarif html; do
    vulnlens scan flaw.c --format $format --output report.$format || [ $? = 1 ] || fail "scan --format $format"
  done
  quietly vulnlens graph flaw.c --format svg
  # Training compiles the native back end, and starts worker threads, which must find their own files in the package.
  quietly vulnlens train data.jsonl --from lens --epochs 1 --jobs 2 --output tuned.safetensors
  version=$(CC="$work/no-compiler" vulnlens --version)
  [[ $version == *"(native "* ]] || fail "after training, the version is $version"
  if [[ $2 != global* ]]; then
    # TypeScript's compiler does not read Plug'n'Play, so there the program only runs.
    [ -f .pnp.cjs ] && types=(--noCheck) || types=(--skipLibCheck false)
    quietly "$work/clone/node_modules/.bin/tsc" --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess \
      "${types[@]}" --module nodenext --target es2022 use.ts
    quietly "${run[@]}" node use.js
  fi
  echo "ok: Node $(node --version), $1, $2"
)

for executable in "$@"; do
  (
    PATH="$(dirname "$executable"):$PATH"
    manager=$(basename "$executable")$(cd "$work" && "$executable" --version | cut -d. -f1)
    case $manager in
    # pre-commit installs a hook globally from git.
    npm*) ways=(tarball git global-tarball global-git) ;;
    pnpm* | yarn1) ways=(tarball git global-tarball) ;;
    *) ways=(tarball git) ;;
    esac
    for way in "${ways[@]}"; do check "$manager" "$way"; done
  )
done
