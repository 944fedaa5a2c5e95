package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	accessKeyVariable = "AWS_ACCESS_KEY_ID"
	secretKeyVariable = "AWS_SECRET_ACCESS_KEY"
)

// source is one place that credentials can come from.
type source struct {
	name     string
	provider credentials.Provider
	// optional is set on a source that nobody asked for, whose failure lets the next be tried.
	optional bool
}

// sources lists where to look, in order. minio's own chain is no use here: it swallows errors and
// goes on anonymously.
func (c Config) sources() []source {
	profile := func(name string) source {
		return source{name: fmt.Sprintf("the AWS profile %q", name), provider: &credentials.FileAWSCredentials{Profile: name}}
	}
	// credentials.IAM falls back to the metadata address, ignoring AWS_EC2_METADATA_DISABLED, so it
	// is used only when a variable steers it elsewhere or the user asked for the instance role.
	role := func(name string) source { return source{name: name, provider: &credentials.IAM{Region: c.region()}} }

	switch {
	case c.AccessKey != "" || c.SecretKey != "":
		return []source{{name: "the given keys", provider: &credentials.Static{Value: credentials.Value{
			AccessKeyID: c.AccessKey, SecretAccessKey: c.SecretKey, SessionToken: c.SessionToken, SignerType: credentials.SignatureV4,
		}}}}
	case c.Profile != "":
		return []source{profile(c.Profile)}
	case anySet(accessKeyVariable, secretKeyVariable):
		return []source{{name: accessKeyVariable + " and " + secretKeyVariable, provider: &credentials.EnvAWS{}}}
	case anySet("AWS_PROFILE"):
		return []source{profile(os.Getenv("AWS_PROFILE"))}
	case anySet("AWS_WEB_IDENTITY_TOKEN_FILE"):
		return []source{role("the web identity in AWS_WEB_IDENTITY_TOKEN_FILE")}
	}
	sources := []source{profile("default")}
	sources[0].optional = true
	switch {
	case anySet("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"):
		return append(sources, role("the container's role"))
	case c.InstanceRole:
		return append(sources, role("the instance role"))
	}
	return sources
}

// signIn resolves credentials now, so that their absence is not met as a puzzling 403 later.
func (c Config) signIn(ctx context.Context, client *http.Client) (*credentials.Credentials, string, error) {
	var tried []string
	for _, source := range c.sources() {
		creds := credentials.New(source.provider)
		value, err := creds.GetWithContext(&credentials.CredContext{Client: client, Context: ctx})
		if err == nil && value.AccessKeyID != "" && value.SecretAccessKey != "" {
			return creds, source.name, nil
		}
		err = cmp.Or(err, errors.New("both an access key and a secret key are needed"))
		if !source.optional {
			return nil, "", fmt.Errorf("no S3 credentials from %s: %w", source.name, err)
		}
		tried = append(tried, fmt.Sprintf("%s (%v)", source.name, err))
	}
	return nil, "", fmt.Errorf("no S3 credentials in the environment or %s: set %s and %s, name a profile in AWS_PROFILE, or on EC2 pass --s3-instance-role",
		strings.Join(tried, " or "), accessKeyVariable, secretKeyVariable)
}

func anySet(variables ...string) bool {
	for _, variable := range variables {
		if os.Getenv(variable) != "" {
			return true
		}
	}
	return false
}
