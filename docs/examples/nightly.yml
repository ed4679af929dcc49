# For an engine's repository, as .github/workflows/nightly.yml. Each night it adds one
# result to a history, and says where a metric has moved. See docs/history.md in argonbench.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

env:
  # A change to any of these three starts new lines, so pin each. The first takes a commit.
  ARGONBENCH_VERSION: main
  GO_VERSION: "1.26.11"
  # Each night takes turns with this release, so that the runner's drift cancels.
  BASE: v2.1.2

jobs:
  history:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO_VERSION }}

      - name: Install argonbench
        run: go install "github.com/argonbench/argonbench/cmd/argonbench@$ARGONBENCH_VERSION"

      # This restores the earlier nights, and saves them with tonight's if the job succeeds.
      - uses: actions/cache@v5
        with:
          path: |
            ${{ runner.temp }}/results/published
            ${{ runner.temp }}/results/history
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-

      # Codes 3 and 4 are verdicts against the base. The history takes the ratios either way.
      - name: Measure tonight
        working-directory: ${{ runner.temp }}
        run: |
          night=$(date -u +%Y%m%dT%H%M%SZ)
          argonbench compare -engine "$GITHUB_WORKSPACE" -base "$BASE" -ref HEAD -blocks 10 -profile=false -results "$night" ||
            case $? in 3 | 4) ;; *) exit 1 ;; esac
          argonbench publish "$night" -without-sources

      # A shift may be found long after its night, so this warns of each that last night's history lacks.
      - name: Extend the history
        working-directory: ${{ runner.temp }}
        run: |
          touch known.json
          if [ -f results/history/history.json ]; then cp results/history/history.json known.json; fi
          argonbench history results/published -results results/history
          cat results/history/notes.md >> "$GITHUB_STEP_SUMMARY"
          jq -r --slurpfile known known.json 'def id: [.metric, .case, .bundle, .worse];
            .shifts[] | select(.worse and (id | IN($known[].shifts[] | id) | not))
            | "::warning::\(.metric) got worse at \(.to). \(.explanation)"' results/history/history.json

      # GitHub drops a cache after a week without use, so every night is kept here too.
      - uses: actions/upload-artifact@v7
        with:
          name: history
          path: ${{ runner.temp }}/results
          retention-days: 30
