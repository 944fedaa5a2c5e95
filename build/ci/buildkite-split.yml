# The build as a step of its own, on which other steps can depend. Its files go through the store.
steps:
  - label: Build the Storybook
    key: storybook
    command:
      - npm ci
      - onionskin ci build

  # Each of the last two commands does nothing where the other applies.
  - label: UI Review
    depends_on: storybook
    command:
      - npm ci # for a base, or a fork, that has to be built here
      - onionskin ci baseline
      - onionskin ci review
