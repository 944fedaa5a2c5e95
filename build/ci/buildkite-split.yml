# The build as a step of its own, on which other steps can depend.
steps:
  - label: Build the Storybook
    key: storybook
    command:
      - npm ci
      - onionskin ci build
    artifact_paths: storybook-static/**/*

  # Each of the last two commands does nothing where the other applies.
  - label: UI Review
    depends_on: storybook
    command:
      - npm ci # for a base that has to be built here
      - buildkite-agent artifact download "storybook-static/*" .
      - onionskin ci baseline
      - onionskin ci review
