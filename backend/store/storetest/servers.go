package storetest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/onionskin/onionskin/backend/store/s3"
)

// Every server has one empty, private bucket, and takes these keys.
const (
	Bucket    = "onionskin"
	Region    = "us-east-1"
	AccessKey = "onionskin-test"
	SecretKey = "onionskin-test-secret"
)

// Server is an S3 server on loopback.
type Server struct {
	// Endpoint is its URL, such as http://127.0.0.1:9000.
	Endpoint string
}

// Config locates a store below a prefix of the bucket. It serves as a catalog.Location too.
func (s Server) Config(prefix string) s3.Config {
	return s3.Config{
		URL: s3.Scheme + Bucket + "/" + prefix, Endpoint: s.Endpoint, Region: Region, PathStyle: true,
		AccessKey: AccessKey, SecretKey: SecretKey,
	}
}

// Env returns the variables that lead a child process to the server.
func (s Server) Env() []string {
	return []string{
		"ONIONSKIN_S3_ENDPOINT=" + s.Endpoint, "AWS_ENDPOINT_URL_S3=" + s.Endpoint, "AWS_REGION=" + Region,
		"AWS_ACCESS_KEY_ID=" + AccessKey, "AWS_SECRET_ACCESS_KEY=" + SecretKey, "AWS_SESSION_TOKEN=",
	}
}

// Open opens a store below a prefix of the bucket.
func (s Server) Open(t testing.TB, prefix string) *s3.Store {
	t.Helper()
	opened, err := s3.Open(t.Context(), s.Config(prefix))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

// AllowAnonymousReads lets anyone get the objects of a MinIO's bucket, but not list them, as a
// bucket that hosts the viewer does.
func (s Server) AllowAnonymousReads(t testing.TB) {
	t.Helper()
	const policy = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"AWS": ["*"]},
		"Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::` + Bucket + `/*"]}]}`
	client, err := s.client()
	if err == nil {
		err = client.SetBucketPolicy(t.Context(), Bucket, policy)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (s Server) client() (*minio.Client, error) {
	return minio.New(s.Endpoint[len("http://"):], &minio.Options{Creds: credentials.NewStaticV4(AccessKey, SecretKey, ""), Region: Region, MaxRetries: 1})
}

// FakeS3 starts an in-memory server that checks no credentials. Each middleware wraps it, to watch
// requests or inject faults.
func FakeS3(t testing.TB, middleware ...func(http.Handler) http.Handler) Server {
	t.Helper()
	backend := s3mem.New()
	if err := backend.CreateBucket(Bucket); err != nil {
		t.Fatal(err)
	}
	handler := gofakes3.New(backend).Server()
	for _, wrap := range middleware {
		handler = wrap(handler)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Server{Endpoint: server.URL}
}

// MinIO starts the minio on PATH. Without one the test is skipped, or fails if CI is set.
func MinIO(t testing.TB) Server {
	t.Helper()
	if _, err := exec.LookPath("minio"); err != nil && os.Getenv("CI") == "" {
		t.Skip("minio is not on PATH; make test installs it")
	}
	server, stop, err := StartMinIO(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return server
}

// StartMinIO is MinIO for programs other than tests. It keeps its data in an empty folder.
func StartMinIO(ctx context.Context, folder string) (server Server, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return Server{}, nil, err
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return Server{}, nil, err
	}

	running, kill := context.WithCancel(ctx)
	cmd := exec.CommandContext(running, "minio", "server", folder+"/data", "--address", address, "--certs-dir", folder+"/certs", "--quiet")
	cmd.Env = append(os.Environ(), "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_ROOT_USER="+AccessKey, "MINIO_ROOT_PASSWORD="+SecretKey)
	var output []byte
	var exit error
	exited := make(chan struct{})
	go func() {
		output, exit = cmd.CombinedOutput()
		close(exited)
	}()
	stop = func() {
		kill()
		<-exited
	}

	server = Server{Endpoint: "http://" + address}
	if err := server.createBucket(ctx, exited); err != nil {
		stop()
		return Server{}, nil, fmt.Errorf("minio did not start (%w): %w\n%s", exit, err, output)
	}
	return server, stop, nil
}

// createBucket keeps trying while the server starts.
func (s Server) createBucket(ctx context.Context, exited <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	client, err := s.client()
	if err != nil {
		return err
	}
	for {
		if err = client.MakeBucket(ctx, Bucket, minio.MakeBucketOptions{}); err == nil {
			return nil
		}
		select {
		case <-exited:
			return err
		case <-ctx.Done():
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}
