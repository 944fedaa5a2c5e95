package main

import (
	"strings"
	"testing"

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
