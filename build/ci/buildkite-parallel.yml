# Buildkite counts its jobs from 0, and --shard from 1. $$ leaves a variable to the job's shell.
steps:
  - label: UI Review
    parallelism: 4
    command:
      - npm ci
      - onionskin ci run --shard "$$((BUILDKITE_PARALLEL_JOB + 1))/$$BUILDKITE_PARALLEL_JOB_COUNT"
