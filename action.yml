name: Onionskin
description: Record the default branch's screenshots, and review pull requests against them
branding:
  icon: layers
  color: orange

inputs:
  store:
    description: A folder, or s3://bucket/prefix. By default, the configuration's.
  source:
    description: A built folder to use, in place of running the build command
  project:
    description: One of several sources in the repo
  shard:
    description: This job's part of the work, as i/n, counted from 1
  working-directory:
    description: The project's folder
    default: .
  token:
    description: The token that posts the comment and the statuses
    default: ${{ github.token }}
  args:
    description: More arguments for onionskin ci run. Quotes group words, and nothing is expanded.
  artifacts-dir:
    description: The configuration's artifactsDir, which is uploaded
    default: artifacts

runs:
  using: composite
  steps:
    # hashFiles, and so the cache of setup-go, cannot see an action's files.
    - name: Identify the program
      id: program
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find action.yml go.mod go.sum cmd backend viewer -type f -print0 | LC_ALL=C sort -z |
          xargs -0 git hash-object --no-filters | git hash-object --stdin)
        echo "key=onionskin-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/onionskin
        key: ${{ steps.program.outputs.key }}

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: 1.27.3
        cache: false

    - name: Build the program
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOEXPERIMENT: simd
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/onionskin/" ./cmd/onionskin

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/onionskin
        key: ${{ steps.program.outputs.key }}

    - name: Make sure of a browser
      shell: bash
      run: |
        has() { command -v "$1" >/dev/null; }
        if [ -n "${ONIONSKIN_BROWSER:-}" ] || has chromium-headless-shell || has chrome-headless-shell; then
          exit 0
        elif has google-chrome; then
          # Ubuntu lets the packaged Chrome have its sandbox, and not a downloaded Chromium, so Chrome must be found first.
          ln -sf "$(command -v google-chrome)" "$RUNNER_TEMP/onionskin/chromium"
        elif ! has chromium; then
          "$RUNNER_TEMP/onionskin/onionskin" browser install
        fi

    - name: Run onionskin ci run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_STORE: ${{ inputs.store }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        args=(ci run)
        [ -z "$INPUT_STORE" ] || args+=("--store=$INPUT_STORE")
        [ -z "$INPUT_SOURCE" ] || args+=("--source=$INPUT_SOURCE")
        [ -z "$INPUT_PROJECT" ] || args+=("--project=$INPUT_PROJECT")
        [ -z "$INPUT_SHARD" ] || args+=("--shard=$INPUT_SHARD")
        # xargs splits words and honours quotes, and evaluates nothing.
        words=$(xargs printf '%s\n' <<<"$INPUT_ARGS")
        [ -z "$words" ] || while IFS= read -r word; do args+=("$word"); done <<<"$words"
        PATH=$(cd "$RUNNER_TEMP/onionskin" && pwd):$PATH
        onionskin "${args[@]}"

    - name: Find the artifacts
      id: artifacts
      if: ${{ !cancelled() }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_DIR: ${{ inputs.artifacts-dir }}
        INPUT_PARTS: ${{ inputs.working-directory }} ${{ inputs.project }} ${{ inputs.shard }}
      run: |
        [ -d "$INPUT_DIR" ] || exit 0
        cd -- "$INPUT_DIR"
        # Names are unique within a run. On Windows, -W gives the path that other programs know.
        name=$(printf '%s' "onionskin $INPUT_PARTS" | tr -cs 'A-Za-z0-9_' -)
        printf 'name=%s\npath=%s\n' "${name%-}" "$(pwd -W 2>/dev/null || pwd)" >>"$GITHUB_OUTPUT"

    - if: ${{ !cancelled() && steps.artifacts.outputs.path != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.artifacts.outputs.name }}
        path: ${{ steps.artifacts.outputs.path }}
        if-no-files-found: ignore
        overwrite: true
