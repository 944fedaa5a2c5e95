package keys

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestParseReadsTheUsualForms(t *testing.T) {
	plain, temporary := Keys{Access: "ACCESS", Secret: "se/cr+et"}, Keys{"ACCESS", "se/cr+et", "tok=="}
	for text, want := range map[string]Keys{
		"export AWS_ACCESS_KEY_ID=\"ACCESS\"\nexport AWS_SECRET_ACCESS_KEY='se/cr+et'\nexport AWS_SESSION_TOKEN=tok==": temporary,
		"AWS_SESSION_TOKEN= AWS_REGION=\nAWS_ACCESS_KEY_ID=ACCESS AWS_SECRET_ACCESS_KEY=se/cr+et":                      plain,
		"$Env:AWS_ACCESS_KEY_ID=\"ACCESS\"\r\n$Env:AWS_SECRET_ACCESS_KEY=\"se/cr+et\"\r\n":                             plain,
		"[work]\n# aws_access_key_id = old\naws_access_key_id = ACCESS\naws_secret_access_key = se/cr+et\n":            plain,
		`{"Credentials": {"AccessKeyId": "ACCESS", "SecretAccessKey": "se/cr+et", "SessionToken": "tok=="}}`:           temporary,
		`{"url":"http://localhost","accessKey":"ACCESS","secretKey":"se/cr+et"}`:                                       plain,
		"\ufeffAccess key ID,Secret access key\r\nACCESS,se/cr+et\r\n":                                                 plain,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%q gave %+v and %v", text, got, err)
		}
	}
}

func TestAFileFromPowerShellIsRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "keys.json")
	wide := "\xff\xfe" + strings.Join(strings.Split(`{"AccessKeyId": "A", "SecretAccessKey": "s"}`, ""), "\x00") + "\x00"
	if err := os.WriteFile(file, []byte(wide), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := FromFile(file); got != (Keys{Access: "A", Secret: "s"}) || err != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestParseRefusesWithoutQuoting(t *testing.T) {
	for text, want := range map[string]string{
		"hush":                       "no keys were found",
		"AWS_SECRET_ACCESS_KEY=hush": "no keys were found",
		"[a]\naws_access_key_id=hush1\naws_secret_access_key=hush\n[b]\naws_access_key_id=hush2": "several sets",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestProfilesComeFromBothFiles(t *testing.T) {
	for variable, text := range map[string]string{
		"AWS_CONFIG_FILE":             "[default]\n[profile work]\ns3 =\n  addressing_style = path\n[sso-session company]\n",
		"AWS_SHARED_CREDENTIALS_FILE": "[work]\n[minio]\n",
	} {
		t.Setenv(variable, filepath.Join(t.TempDir(), "file"))
		if err := os.WriteFile(os.Getenv(variable), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := Profiles(); !slices.Equal(got, []string{"default", "minio", "work"}) {
		t.Errorf("got %q", got)
	}
}
