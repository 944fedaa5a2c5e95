package s3

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/onionskin/onionskin/backend/store"
)

// Scheme starts the location of a store in a bucket.
const Scheme = "s3://"

// Config says where a bucket is and how to sign in. Only URL is required.
type Config struct {
	// URL is s3://bucket or s3://bucket/prefix.
	URL string
	// Endpoint is a host, or an http or https URL. It defaults to AWS_ENDPOINT_URL_S3,
	// AWS_ENDPOINT_URL, then AWS.
	Endpoint string
	// Region defaults to AWS_REGION, AWS_DEFAULT_REGION, then what the bucket reports.
	Region string
	// PathStyle puts the bucket in the path even on hosts known to take it in the host name.
	PathStyle bool

	// AccessKey and SecretKey, with SessionToken if they are temporary, come before any other source.
	AccessKey, SecretKey, SessionToken string
	// Profile names an AWS profile to use instead of the environment's keys.
	Profile string
	// InstanceRole allows asking the cloud's metadata address when nothing else gives credentials.
	InstanceRole bool

	// StallTimeout is how long a connection may move no bytes. Zero means 20 seconds.
	StallTimeout time.Duration
}

// parseURL returns the bucket and a prefix that is empty or ends in a slash. The prefix is taken
// as written, like the AWS CLI does: "%", "?" and "#" are not special in it.
func parseURL(location string) (bucket, prefix string, err error) {
	rest, ok := strings.CutPrefix(location, Scheme)
	bucket, prefix, _ = strings.Cut(rest, "/")
	if strings.Contains(bucket, ":") && strings.Contains(rest, "@") {
		return "", "", fmt.Errorf("a store's URL takes no credentials: set %s and %s", accessKeyVariable, secretKeyVariable)
	}
	if !ok || strings.Contains(bucket, ":") || s3utils.CheckValidBucketName(bucket) != nil {
		return "", "", fmt.Errorf("%q names no bucket: write s3://bucket/prefix, and give any host with --s3-endpoint", location)
	}
	if prefix = strings.Trim(prefix, "/"); prefix == "" {
		return bucket, "", nil
	}
	if store.CheckKey(prefix) != nil {
		return "", "", fmt.Errorf(`the prefix of %q has a backslash or an empty, "." or ".." part`, location)
	}
	return bucket, prefix + "/", nil
}

// Check finds what is wrong with the URL or the endpoint, without a request.
func (c Config) Check() error {
	_, _, urlErr := parseURL(c.URL)
	_, endpointErr := c.endpoint()
	return cmp.Or(urlErr, endpointErr)
}

func (c Config) endpoint() (*url.URL, error) {
	address := cmp.Or(c.Endpoint, os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "s3.amazonaws.com")
	if strings.Contains(address, "@") {
		return nil, fmt.Errorf("an S3 endpoint takes no credentials: set %s and %s", accessKeyVariable, secretKeyVariable)
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return nil, fmt.Errorf("%q is not an S3 endpoint: write http(s)://host[:port], and put the bucket in --store", address)
	}
	return u, nil
}

func (c Config) region() string {
	return cmp.Or(c.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
}
