package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func expect(t *testing.T, args []string, code int, stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	got := run(t.Context(), args, &out, &log)
	for want, text := range map[*string]string{&stdout: out.String(), &stderr: log.String()} {
		if got != code || !strings.Contains(text, *want) || (*want == "") != (text == "") {
			t.Fatalf("%q exited %d\nstdout: %s\nstderr: %s", args, got, &out, &log)
		}
	}
}

func TestIndexingABucket(t *testing.T) {
	server := storetest.FakeS3(t)
	for _, entry := range server.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	location := server.Config("shots")
	t.Setenv("ONIONSKIN_STORE", location.URL)
	t.Setenv("ONIONSKIN_WINDOW", "3")
	opened, err := catalog.Open(t.Context(), location)
	if err == nil {
		err = opened.Repo("web").PutBuild(t.Context(), &manifest.Build{})
	}
	if err != nil {
		t.Fatal(err)
	}

	expect(t, []string{"--window", "7d"}, 0, "Indexed 1 repo: 1 build, 0 results and 0 approvals. Fetched 1 object, skipped 0.\n", "")
	if text, _ := storetest.Get(t, opened.Store(), manifest.IndexKey); !strings.Contains(text, `"windowDays":7`) {
		t.Errorf("the flag did not override its variable: %s", text)
	}
	storetest.Put(t, opened.Store(), "web/builds/bad.json", "{")
	expect(t, []string{"--json"}, 0, `"builds":1,"results":0,"approvals":0,"fetched":1,"unreadable":[{"key":"web/builds/bad.json"`,
		`skipped "web/builds/bad.json": damaged JSON`)
}

func TestUsage(t *testing.T) {
	expect(t, []string{"--help"}, 0, "--s3-endpoint", "")
	expect(t, []string{"--window", "2w"}, 2, "", "such as 14d")
	expect(t, []string{"--stor", "x"}, 2, "", "see indexer --help")
	expect(t, []string{"folder"}, 2, "", "name the store with --store")
	expect(t, []string{"--store", t.TempDir()}, 2, "", "there is no store at")
	t.Setenv("ONIONSKIN_S3_PATH_STYLE", "perhaps")
	expect(t, nil, 2, "", `invalid value "perhaps" for ONIONSKIN_S3_PATH_STYLE`)
}

func TestCollectingGarbage(t *testing.T) {
	folder, longAgo := t.TempDir(), time.Now().AddDate(0, 0, -60)
	opened, err := catalog.Open(t.Context(), catalog.Location{URL: folder})
	if err == nil {
		info := manifest.BuildInfo{ID: "old", CreatedAt: longAgo, Branch: "topic", DefaultBranch: "main"}
		err = errors.Join(opened.Repo("web").PutBuild(t.Context(), &manifest.Build{BuildInfo: info}),
			os.Chtimes(filepath.Join(folder, "web/builds/old.json"), longAgo, longAgo))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("ONIONSKIN_STORE", folder)

	expect(t, []string{"--dry-run"}, 2, "", "--dry-run is an option of --gc")
	expect(t, []string{"--gc", "--dry-run"}, 0, "trash    web/builds/old.json", "")
	if keys := storetest.Keys(t, opened.Store(), ""); len(keys) != 2 {
		t.Fatalf("a dry run left %q", keys)
	}
	expect(t, []string{"--gc", "--json"}, 0, `"builds":0,"results":0,"approvals":0,"fetched":0,"unreadable":[],"gc":{"dryRun":false`, "")
	expect(t, []string{"--gc", "--keep-days", "90", "--repo", "web"}, 0, "Indexed 1 repo: 1 build", "")
	storetest.Put(t, opened.Store(), "web/builds/bad.json", "{")
	expect(t, []string{"--gc"}, 2, "Indexed 1 repo: 1 build", "nothing was removed: web/builds/bad.json")
}
