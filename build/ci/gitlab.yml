# The runner or its image needs Node, git, onionskin and a browser, and the bucket's credentials.
onionskin:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npm ci
    - onionskin ci run
  artifacts:
    when: always
    paths: [artifacts]
    reports:
      junit: artifacts/junit.xml
