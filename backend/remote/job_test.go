package remote

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/onionskin/onionskin/backend/api"
)

func TestAwaitOutlastsFaultsAndTellsEachStepOnce(t *testing.T) {
	replies := make(chan string, 7)
	for _, reply := range []string{`{}`, `{"total": 2}`, `{"total": 2}`, "cut", "unavailable", `{"done": 1, "total": 2}`, `{"state": "done", "done": 2, "outcome": {"build": "built"}}`} {
		replies <- reply
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch reply := <-replies; reply {
		case "cut":
			panic(http.ErrAbortHandler)
		case "unavailable":
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			fmt.Fprint(w, reply)
		}
	}))
	defer server.Close()
	client, err := Open(t.Context(), server.URL, "", t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	told := ""
	outcome, err := client.Await(t.Context(), api.Job{ID: "job"}, func(done, total int) { told += fmt.Sprintf("%d/%d ", done, total) })
	if err != nil || outcome.Build != "built" || told != "0/2 1/2 2/2 " {
		t.Errorf("%+v, %v, after %q", outcome, err, told)
	}
}
