package s3

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// isolate hides the AWS settings of whoever runs the tests, and returns an unused credentials file.
func isolate(t *testing.T) string {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	file := filepath.Join(t.TempDir(), "credentials")
	t.Setenv("AWS_CONFIG_FILE", file+".config")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	return file
}

// loopbackOnly fails a request to any other host instead of sending it.
type loopbackOnly struct{}

func (loopbackOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Hostname() != "127.0.0.1" {
		return nil, fmt.Errorf("the test refuses to contact %s", r.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestCredentials(t *testing.T) {
	container := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"AccessKeyId": "container", "SecretAccessKey": "s", "Expiration": "2999-01-01T00:00:00Z"}`)
	}))
	defer container.Close()
	const profiles = "[default]\naws_access_key_id=default\naws_secret_access_key=s\n[team]\naws_access_key_id=team\naws_secret_access_key=s\n"
	keys := map[string]string{accessKeyVariable: "env", secretKeyVariable: "s"}

	for name, c := range map[string]struct {
		config        Config
		env           map[string]string
		file          string
		key, mistaken string
	}{
		"given keys":        {config: Config{AccessKey: "given", SecretKey: "s"}, env: keys, key: "given"},
		"given profile":     {config: Config{Profile: "team"}, env: keys, file: profiles, key: "team"},
		"environment":       {env: keys, file: profiles, key: "env"},
		"AWS_PROFILE":       {env: map[string]string{"AWS_PROFILE": "team"}, file: profiles, key: "team"},
		"default profile":   {file: profiles, key: "default"},
		"container":         {env: map[string]string{"AWS_CONTAINER_CREDENTIALS_FULL_URI": container.URL}, key: "container"},
		"half a pair":       {env: map[string]string{accessKeyVariable: "env"}, file: profiles, mistaken: secretKeyVariable},
		"misspelt profile":  {config: Config{Profile: "taem"}, file: profiles, mistaken: `profile "taem"`},
		"nothing, anywhere": {mistaken: "set AWS_ACCESS_KEY_ID"},
	} {
		t.Run(name, func(t *testing.T) {
			file := isolate(t)
			if c.file != "" {
				if err := os.WriteFile(file, []byte(c.file), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for variable, value := range c.env {
				t.Setenv(variable, value)
			}
			client := &http.Client{Transport: loopbackOnly{}}
			creds, _, err := c.config.signIn(t.Context(), client)
			if (err == nil) != (c.mistaken == "") || err != nil && !strings.Contains(err.Error(), c.mistaken) {
				t.Fatalf("got %v, want %q", err, c.mistaken)
			}
			if value, _ := creds.GetWithContext(&credentials.CredContext{Client: client}); value.AccessKeyID != c.key {
				t.Errorf("signed in as %q, want %q", value.AccessKeyID, c.key)
			}
		})
	}
}

func TestTheInstanceRoleIsASourceOnlyOnRequest(t *testing.T) {
	isolate(t)
	for _, requested := range []bool{false, true} {
		listed := false
		for _, source := range (Config{InstanceRole: requested}).sources() {
			_, isRole := source.provider.(*credentials.IAM)
			listed = listed || isRole
		}
		if listed != requested {
			t.Errorf("requested: %t, listed: %t", requested, listed)
		}
	}
}

func TestParseURL(t *testing.T) {
	for location, want := range map[string]string{
		"s3://shots": "shots ", "s3://shots/": "shots ", "s3://shots/a/b/": "shots a/b/", "s3://shots/50%?#": "shots 50%?#/",
		"s3://": "", "s3://localhost:9000/shots": "", "s3://shots/a/../b": "", "s3://key:hunter2/x@shots": "",
	} {
		bucket, prefix, err := parseURL(location)
		if (err != nil) != (want == "") || err == nil && bucket+" "+prefix != want || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %q, %q, %v", location, bucket, prefix, err)
		}
	}
}

func TestEndpoint(t *testing.T) {
	isolate(t)
	check := func(config Config, want string) {
		t.Helper()
		if u, err := config.endpoint(); (err != nil) != (want == "") || err == nil && u.Scheme+"://"+u.Host != want {
			t.Errorf("%q: got %v, %v, want %q", config.Endpoint, u, err, want)
		}
	}
	check(Config{}, "https://s3.amazonaws.com")
	t.Setenv("AWS_ENDPOINT_URL", "http://any.test")
	check(Config{}, "http://any.test")
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://s3.test:9000/")
	check(Config{}, "http://s3.test:9000")
	check(Config{Endpoint: "given.test"}, "https://given.test")
	for _, bad := range []string{"ftp://host.test", "https://host.test/bucket", "https://key:secret@host.test", "http://"} {
		check(Config{Endpoint: bad}, "")
	}
}
