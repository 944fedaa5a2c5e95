# The agent needs Node, git, onionskin and a browser, the bucket's credentials, and GITHUB_TOKEN.
steps:
  - label: UI Review
    key: onionskin
    command:
      - npm ci
      - onionskin ci run
