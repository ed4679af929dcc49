# For an engine's repository, as .github/workflows/compare.yml. It fails a pull
# request that makes the engine slower. See docs/compare.md in argonbench.
name: compare

on: pull_request

permissions:
  contents: read

concurrency:
  group: compare-${{ github.ref }}
  cancel-in-progress: true

env:
  # Pin a commit, so that the gate changes only when you change it.
  ARGONBENCH_VERSION: main
  # The metrics that must not regress. Fewer are each judged more sharply.
  GATE: metadata_fork_ms,head_materialize_after_snapshot_ms,sandbox_capture_ready_ms,native_write_to_observed_ms

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # HEAD is the pull request merged into its target, and HEAD^1 is that
      # target. The default depth of 1 would leave the target out.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable

      # The installed command, not Mage: "go tool mage" exits with 0 on SIGTERM.
      - name: Install argonbench
        run: go install "github.com/argonbench/argonbench/cmd/argonbench@$ARGONBENCH_VERSION"

      # Codes 3 and 4 are verdicts, which the last step reads from the bundle.
      - name: Compare
        run: |
          argonbench compare -engine . -base 'HEAD^1' -ref HEAD -gate "$GATE" -results "$RUNNER_TEMP/comparison" ||
            case $? in 3 | 4) ;; *) exit 1 ;; esac

      - name: Verify and summarize
        run: |
          argonbench verify "$RUNNER_TEMP/comparison" -expect-engine-commit "$GITHUB_SHA"
          cat "$RUNNER_TEMP/comparison/summary.md" >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: |
            ${{ runner.temp }}/comparison
            !${{ runner.temp }}/comparison/work

      # Only a pass is green. To let an inconclusive run through, write passed | inconclusive.
      - name: Gate
        run: |
          verdict=$(jq -r .verdict "$RUNNER_TEMP/comparison/raw.json")
          case $verdict in
            passed) ;;
            *) echo "::error::The comparison's verdict is: $verdict"; exit 1 ;;
          esac
