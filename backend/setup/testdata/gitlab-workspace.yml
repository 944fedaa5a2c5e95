# The runner or its image needs Node, git, onionskin and a browser, and the bucket's credentials.
onionskin-a-b:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - corepack enable
    - pnpm install --frozen-lockfile
    - "cd './apps/it'\\''s #1: ${{ a }} $b'"
    - onionskin ci run
  artifacts:
    when: always
    paths: ["apps/it's #1: $${{ a }} $$b/on/a-b---c298715d13eb2f2c"]
    reports:
      junit: "apps/it's #1: $${{ a }} $$b/on/a-b---c298715d13eb2f2c/junit.xml"
