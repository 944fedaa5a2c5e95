package ci

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	event := func(json string) string {
		file := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(file, []byte(json), 0o666); err != nil {
			t.Fatal(err)
		}
		return " GITHUB_EVENT_PATH=" + file
	}
	const pull = `{"pull_request": {"number": 7, "head": {"ref": "fix", "sha": "abc", "repo": %s}, "base": {"ref": "next", "repo": {"full_name": "acme/web"}}}}`
	const run = `{"workflow_run": {"head_branch": %q, "head_repository": {"full_name": %q}}}`
	const onMain = "GITHUB_ACTIONS=true GITHUB_REPOSITORY=acme/web GITHUB_REF_NAME=main GITHUB_EVENT_NAME="
	for variables, want := range map[string]string{
		"": "git branch= pull=0 base= head= fork=false tag=false",
		"GITHUB_ACTIONS=true GITHUB_REF=refs/heads/a/b GITHUB_REF_NAME=a/b":            "github branch=a/b pull=0 base= head= fork=false tag=false",
		"GITHUB_ACTIONS=true GITHUB_REF=refs/tags/main GITHUB_REF_NAME=main":           "github branch=main pull=0 base= head= fork=false tag=true",
		"GITHUB_ACTIONS=true" + event(fmt.Sprintf(pull, `{"full_name": "acme/web"}`)):  "github branch=fix pull=7 base=next head=abc fork=false tag=false",
		"GITHUB_ACTIONS=true" + event(fmt.Sprintf(pull, `{"full_name": "other/web"}`)): "github branch=fix pull=7 base=next head=abc fork=true tag=false",
		"GITHUB_ACTIONS=true" + event(fmt.Sprintf(pull, `null`)):                       "github branch=fix pull=7 base=next head=abc fork=true tag=false",
		onMain + "issue_comment": "github branch= pull=0 base= head= fork=false tag=false",
		onMain + "workflow_run" + event(fmt.Sprintf(run, "main", "acme/web")):                     "github branch=main pull=0 base= head= fork=false tag=false",
		onMain + "workflow_run" + event(fmt.Sprintf(run, "fix", "acme/web")):                      "github branch= pull=0 base= head= fork=false tag=false",
		onMain + "workflow_run" + event(fmt.Sprintf(run, "main", "other/web")):                    "github branch= pull=0 base= head= fork=true tag=false",
		"BUILDKITE=true BUILDKITE_BRANCH=main BUILDKITE_PULL_REQUEST=false BUILDKITE_COMMIT=HEAD": "buildkite branch=main pull=0 base= head= fork=false tag=false",
		"BUILDKITE=true BUILDKITE_BRANCH=fix BUILDKITE_PULL_REQUEST=7 BUILDKITE_PULL_REQUEST_BASE_BRANCH=main BUILDKITE_COMMIT=abc " +
			"BUILDKITE_REPO=git@example.test:acme/web.git BUILDKITE_PULL_REQUEST_REPO=https://example.test/acme/web": "buildkite branch=fix pull=7 base=main head=abc fork=false tag=false",
		"BUILDKITE=true BUILDKITE_BRANCH=main BUILDKITE_PULL_REQUEST=7 " +
			"BUILDKITE_REPO=git@example.test:acme/web.git BUILDKITE_PULL_REQUEST_REPO=https://example.test/other/web": "buildkite branch=main pull=7 base= head= fork=true tag=false",
		"GITLAB_CI=true CI_COMMIT_SHA=merge CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=fix " +
			"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=abc": "gitlab branch=fix pull=7 base=main head=abc fork=false tag=false",
	} {
		env := map[string]string{}
		for variable := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(variable, "=")
			env[name] = value
		}
		c, err := Detect(func(name string) string { return env[name] })
		got := fmt.Sprintf("%s branch=%s pull=%d base=%s head=%s fork=%v tag=%v", c.Provider, c.Branch, c.Pull, c.BaseBranch, c.Head, c.Fork, c.Tag)
		if err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", variables, got, err, want)
		}
	}
}

func TestGitLabLinksToTheJobsLog(t *testing.T) {
	env := map[string]string{"GITLAB_CI": "true", "CI_PIPELINE_URL": "https://example.test/-/pipelines/1", "CI_JOB_URL": "https://example.test/-/jobs/2"}
	if c, err := Detect(func(name string) string { return env[name] }); err != nil || c.JobURL != env["CI_JOB_URL"] || c.URL != env["CI_PIPELINE_URL"] {
		t.Errorf("got %+v, %v", c, err)
	}
}
