package keys

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("[a]\n; b\naws_access_key_id = ACCESS\nexport AWS_SECRET_ACCESS_KEY='se/cr+et'\n")
	f.Add("Access key ID,Secret access key\nACCESS,secret\n")
	f.Add(`{"accessKey": "A", "secretKey": "s", "sessionToken": "t"}`)
	f.Fuzz(func(t *testing.T, text string) {
		k, err := Parse(text)
		if err == nil && (k.Access == "" || k.Secret == "" || len(k.Hint()) > len("…")+len(k.Access)/2) {
			t.Fatalf("got %+v", k)
		}
		if strings.Contains(text, "\r") {
			return
		}
		if windows, _ := Parse(strings.ReplaceAll(text, "\n", "\r\n")); windows != k {
			t.Fatalf("with CRLF it gives %q, not %q", windows, k)
		}
	})
}
