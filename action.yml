name: vulnlens
description: Find likely vulnerabilities in C, C++ and Java, with no build
branding:
  icon: search
  color: blue

inputs:
  paths:
    description: Files or folders to scan, one on each line
    default: "."
  diff:
    description: Report only findings that are new since the merge base with this commit. Needs a checkout with history
    default: ""
  trust-change:
    description: With diff, "true" lets the change's own config, library, baseline, marks and ignore files hide findings
    default: "false"
  fail-on:
    description: The lowest severity that fails the step (low, medium, high or none). By default, the config file's or low
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file
    default: ""
  args:
    description: Further options of `vulnlens scan`, one on each line, such as --exclude=test/
    default: ""

runs:
  using: composite
  steps:
    - name: Build vulnlens
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/cli.js || npm ci --include=dev --no-audit --no-fund

    # Inputs reach the script as variables, never as its text.
    - name: Scan
      shell: bash
      env:
        SCAN_PATHS: ${{ inputs.paths }}
        SCAN_DIFF: ${{ inputs.diff }}
        SCAN_TRUST_CHANGE: ${{ inputs.trust-change }}
        SCAN_FAIL_ON: ${{ inputs.fail-on }}
        SCAN_SARIF_FILE: ${{ inputs.sarif-file }}
        SCAN_ARGS: ${{ inputs.args }}
      run: |
        words=(scan)
        add_lines() { while read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "${1//$'\r'/}"; }
        if [ -n "$SCAN_DIFF" ]; then words+=("--diff=$SCAN_DIFF"); fi
        case "$SCAN_TRUST_CHANGE" in
          true | True | TRUE) words+=(--trust-change) ;;
          false | False | FALSE | "") ;;
          *) echo 'vulnlens: trust-change must be "true" or "false"' >&2; exit 2 ;;
        esac
        if [ -n "$SCAN_FAIL_ON" ]; then words+=("--fail-on=$SCAN_FAIL_ON"); fi
        if [ -n "$SCAN_SARIF_FILE" ]; then words+=("--sarif-output=$SCAN_SARIF_FILE"); fi
        add_lines "$SCAN_ARGS"
        words+=(--)
        add_lines "$SCAN_PATHS"
        # The report quotes scanned code, which the runner must not take for commands.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT
        node "$GITHUB_ACTION_PATH/dist/cli.js" "${words[@]}" 2>&1
