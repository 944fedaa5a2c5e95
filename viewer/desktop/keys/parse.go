// Package keys takes a bucket's access keys from where users have them, and keeps them in the
// system's keychain. Its errors never quote what it read.
package keys

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// Keys sign requests to a bucket.
type Keys struct {
	Access string `json:"access"`
	Secret string `json:"secret"`
	Token  string `json:"token,omitempty"`
}

// Hint is the end of the access key: enough to recognise it.
func (k Keys) Hint() string {
	return "…" + k.Access[len(k.Access)-min(4, len(k.Access)/2):]
}

// FromEnvironment reads the variables that the app was started with.
func FromEnvironment() (Keys, error) {
	k := Keys{os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")}
	if k.Access == "" || k.Secret == "" {
		return Keys{}, errors.New("the app was not started with both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return k, nil
}

// FromFile parses a file.
func FromFile(path string) (Keys, error) {
	file, err := os.Open(path)
	if err != nil {
		return Keys{}, err
	}
	defer file.Close()
	// Windows PowerShell redirects output to UTF-16.
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return Keys{}, err
	}
	return Parse(string(data))
}

var (
	assignment = regexp.MustCompile(`(\w+)"?(?:=|[ \t]+=[ \t]*|[ \t]*:[ \t]*)(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"':=][^\s"]*))`)
	comment    = regexp.MustCompile(`(?m)^\s*[#;].*`)
	powerShell = regexp.MustCompile(`(?i)\$env:`)
	separators = strings.NewReplacer("_", "", " ", "", "\ufeff", "")
)

// Parse finds one set of keys in shell variables, an AWS credentials file, JSON, or the CSV file
// that the AWS console gives.
func Parse(text string) (Keys, error) {
	var k Keys
	fields := map[string]*string{
		"accesskeyid": &k.Access, "accesskey": &k.Access,
		"secretaccesskey": &k.Secret, "secretkey": &k.Secret,
		"sessiontoken": &k.Token,
	}
	for _, pair := range namedValues(text) {
		field := fields[strings.TrimPrefix(separators.Replace(strings.ToLower(pair[0])), "aws")]
		if field == nil {
			continue
		}
		if *field != "" && *field != pair[1] {
			return Keys{}, errors.New("there are several sets of keys: copy just one, or sign in with its AWS profile")
		}
		*field = pair[1]
	}
	if k.Access == "" || k.Secret == "" {
		return Keys{}, errors.New("no keys were found: give both AWS_ACCESS_KEY_ID=… and AWS_SECRET_ACCESS_KEY=…, or the CSV or JSON file that your provider made")
	}
	return k, nil
}

func namedValues(text string) (pairs [][2]string) {
	text = comment.ReplaceAllString(text, "")
	// PowerShell's prefix would be taken for a name with a value.
	for _, match := range assignment.FindAllStringSubmatch(powerShell.ReplaceAllString(text, ""), -1) {
		pairs = append(pairs, [2]string{match[1], match[2] + match[3] + match[4]})
	}
	// Text that is not a table gives no rows.
	rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll()
	for i := 1; i < len(rows); i++ {
		for column, value := range rows[i] {
			pairs = append(pairs, [2]string{rows[0][column], value})
		}
	}
	return pairs
}
