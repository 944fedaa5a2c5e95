package ci

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Context is what a CI service says of a run. What it does not say is empty.
type Context struct {
	manifest.Run
	Branch, DefaultBranch string
	// Request is the pull request under review, BaseBranch the branch that it is for, and Head its
	// own newest commit, which a test merge is not.
	Request    *manifest.Pull
	BaseBranch string
	Head       string
	Labels     []string
	// Restricted is set where secrets may be withheld: for a Fork, and for Dependabot.
	Fork, Restricted bool
	// Target is the base branch's commit, in a run that checks that out by default.
	Target string
	// Queued is set for the commit of a merge queue.
	Queued bool
	// Repository is the web address of the one on GitHub, and JobURL that of this job's log.
	Repository, JobURL string
	// Summary is a file whose Markdown is shown on the run's page.
	Summary string
	// Tag is set for the run of a tag, which is neither reviewed nor a baseline.
	Tag bool
}

// PlainGit is the provider of a run outside any known service.
const (
	PlainGit      = "git"
	GitHubActions = "github"
	Buildkite     = "buildkite"
)

// Detect reads the variables of GitHub Actions, Buildkite and GitLab CI.
func Detect(getenv func(string) string) (Context, error) {
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		return gitHub(getenv)
	case getenv("BUILDKITE") == "true":
		return buildkite(getenv), nil
	case getenv("GITLAB_CI") == "true":
		return gitLab(getenv), nil
	}
	return Context{Run: manifest.Run{Provider: PlainGit}}, nil
}

func (c *Context) setPull(number, title, author, url string) {
	if c.Pull, _ = strconv.Atoi(number); c.Pull > 0 {
		c.Request = &manifest.Pull{Number: c.Pull, Title: title, Author: author, URL: url}
	}
}

func gitHub(getenv func(string) string) (c Context, err error) {
	var payload []byte
	if file := getenv("GITHUB_EVENT_PATH"); file != "" {
		if payload, err = os.ReadFile(file); err != nil {
			return c, fmt.Errorf("cannot read GITHUB_EVENT_PATH: %w", err)
		}
	}
	event := gjson.ParseBytes(payload)
	pull := event.Get("pull_request")
	c.Provider, c.ID = GitHubActions, getenv("GITHUB_RUN_ID")
	c.Repository = cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + getenv("GITHUB_REPOSITORY")
	c.URL = c.Repository + "/actions/runs/" + c.ID
	c.JobURL, c.Summary, c.Queued = c.URL, getenv("GITHUB_STEP_SUMMARY"), getenv("GITHUB_EVENT_NAME") == "merge_group"
	if getenv("GITHUB_EVENT_NAME") == "pull_request_target" {
		c.Target = getenv("GITHUB_SHA")
	}
	for _, label := range pull.Get("labels.#.name").Array() {
		c.Labels = append(c.Labels, label.Str)
	}
	c.DefaultBranch, c.Tag = event.Get("repository.default_branch").Str, strings.HasPrefix(getenv("GITHUB_REF"), "refs/tags/")
	c.Branch = cmp.Or(pull.Get("head.ref").Str, getenv("GITHUB_HEAD_REF"), getenv("GITHUB_REF_NAME"), strings.TrimPrefix(getenv("GITHUB_REF"), "refs/heads/"))
	fromRef, _, _ := strings.Cut(strings.TrimPrefix(getenv("GITHUB_REF"), "refs/pull/"), "/")
	c.setPull(cmp.Or(pull.Get("number").String(), fromRef), pull.Get("title").Str, pull.Get("user.login").Str, pull.Get("html_url").Str)
	c.BaseBranch, c.Head = cmp.Or(pull.Get("base.ref").Str, getenv("GITHUB_BASE_REF")), pull.Get("head.sha").Str
	// The head's repo is null once a fork has been deleted.
	c.Fork = pull.Get("head.repo").Exists() && pull.Get("head.repo.full_name").Str != cmp.Or(pull.Get("base.repo.full_name").Str, getenv("GITHUB_REPOSITORY"))
	// These run on the default branch whatever caused them, and mostly check out something else. So
	// the checkout has to say which branch it is, or a pull request's code would become a baseline.
	switch cause := event.Get("workflow_run"); getenv("GITHUB_EVENT_NAME") {
	case "issue_comment", "repository_dispatch":
		c.Branch = ""
	case "workflow_run":
		c.Fork = cause.Get("head_repository.full_name").Str != getenv("GITHUB_REPOSITORY")
		if c.Fork || cause.Get("head_branch").Str != c.Branch {
			c.Branch = ""
		}
	}
	c.Restricted = c.Fork || c.Pull > 0 && getenv("GITHUB_ACTOR") == "dependabot[bot]"
	return c, nil
}

func buildkite(getenv func(string) string) (c Context) {
	c.Provider, c.ID, c.URL = Buildkite, getenv("BUILDKITE_BUILD_ID"), getenv("BUILDKITE_BUILD_URL")
	c.Branch, c.DefaultBranch, c.Tag = getenv("BUILDKITE_BRANCH"), getenv("BUILDKITE_PIPELINE_DEFAULT_BRANCH"), getenv("BUILDKITE_TAG") != ""
	c.setPull(getenv("BUILDKITE_PULL_REQUEST"), "", "", "")
	c.BaseBranch, c.Labels = getenv("BUILDKITE_PULL_REQUEST_BASE_BRANCH"), labels(getenv("BUILDKITE_PULL_REQUEST_LABELS"))
	c.Repository, c.JobURL, c.Queued = git.WebURL(getenv("BUILDKITE_REPO")), c.URL, strings.HasPrefix(c.Branch, "gh-readonly-queue/")
	if job := getenv("BUILDKITE_JOB_ID"); job != "" && c.URL != "" {
		c.JobURL += "#" + job
	}
	if commit := getenv("BUILDKITE_COMMIT"); commit != "HEAD" {
		c.Head = commit
	}
	// The two are spelled with different schemes, so only the owner and the name are compared.
	name := func(address string) string {
		parts := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(address, ".git")), func(r rune) bool { return r == '/' || r == ':' })
		return strings.Join(parts[max(0, len(parts)-2):], "/")
	}
	from := getenv("BUILDKITE_PULL_REQUEST_REPO")
	c.Fork = c.Pull > 0 && from != "" && name(from) != name(getenv("BUILDKITE_REPO"))
	c.Restricted = c.Fork
	return c
}

func labels(list string) (names []string) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func gitLab(getenv func(string) string) (c Context) {
	request := func(name string) string { return getenv("CI_MERGE_REQUEST_" + name) }
	c.Provider, c.ID, c.URL = "gitlab", getenv("CI_PIPELINE_ID"), getenv("CI_PIPELINE_URL")
	c.Branch, c.DefaultBranch = cmp.Or(request("SOURCE_BRANCH_NAME"), getenv("CI_COMMIT_BRANCH")), getenv("CI_DEFAULT_BRANCH")
	c.Tag = getenv("CI_COMMIT_TAG") != ""
	c.setPull(request("IID"), request("TITLE"), getenv("GITLAB_USER_LOGIN"), request("PROJECT_URL")+"/-/merge_requests/"+request("IID"))
	c.BaseBranch, c.Head = request("TARGET_BRANCH_NAME"), cmp.Or(request("SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA"))
	c.Fork = request("SOURCE_PROJECT_ID") != request("PROJECT_ID")
	c.Restricted, c.Labels, c.JobURL = c.Fork, labels(request("LABELS")), cmp.Or(getenv("CI_JOB_URL"), c.URL)
	return c
}
