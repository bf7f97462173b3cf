name: Newest Claude Code

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      version:
        description: A release of Claude Code, or latest
        default: latest

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Choose the release once, so that every test file runs the same one
        env:
          WANTED: ${{ inputs.version || 'latest' }}
        run: |
          version=$(npm view "@anthropic-ai/claude-code@$WANTED" version)
          echo "CLAUDE_VERSION=${version:?There is no release $WANTED}" | tee -a "$GITHUB_ENV" "$GITHUB_STEP_SUMMARY"
      - run: deno task test:claude
