# The agent needs Node, git, onionskin and a browser, the bucket's credentials, and GITHUB_TOKEN.
steps:
  - label: "UI Review of a: $$b"
    key: onionskin-a-b
    command:
      - corepack enable
      - pnpm install --frozen-lockfile
      - "cd './apps/it'\\''s #1: $${{ a }} $$b'"
      - onionskin ci run
