package server

import (
	"fmt"
	"net/http"
	"runtime/metrics"
	"strings"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/queue"
)

// ready tells a load balancer whether to send requests here.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	switch {
	case s.draining.Load():
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case s.db.PingContext(r.Context()) != nil:
		http.Error(w, "the database cannot be reached", http.StatusServiceUnavailable)
	case s.worker.CheckStore(r.Context()) != nil:
		http.Error(w, "the store cannot be reached", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// metrics writes Prometheus's text format. It names no project, and so needs no token. The client
// library is not used, because its start-up would slow every other command.
func (s *Server) metrics(w http.ResponseWriter, r *http.Request) {
	var out strings.Builder
	family := func(name, kind, help string) func(labels string, value any) {
		fmt.Fprintf(&out, "# HELP onionskin_%[1]s %[3]s\n# TYPE onionskin_%[1]s %[2]s\n", name, kind, help)
		return func(labels string, value any) { fmt.Fprintf(&out, "onionskin_%s%s %v\n", name, labels, value) }
	}
	flag := map[bool]int{true: 1}
	counts, err := s.queue.Counts(r.Context())
	family("database_up", "gauge", "Whether the database answers.")("", flag[err == nil])
	if err == nil {
		jobs := family("jobs", "gauge", "The jobs of all instances in the last 30 days, by state.")
		for _, state := range []api.State{api.Queued, api.Capturing, api.Finishing, api.Done, api.Failed, api.Cancelled} {
			jobs(fmt.Sprintf("{state=%q}", state), counts[state])
		}
		family("slots", "gauge", "The captures that all instances can run at once.")("", s.slots(r.Context()))
	}
	attempts := family("attempts_total", "counter", "The attempts that ended on this instance, by result.")
	for i, result := range queue.Results {
		attempts(fmt.Sprintf("{result=%q}", result), s.queue.Ended[i].Load())
	}
	family("attempt_seconds_total", "counter", "The time that they took.")("", float64(s.queue.BusyMs.Load())/1000)
	ready := family("target_ready", "gauge", "Whether a browser target of this instance starts.")
	for _, target := range s.Targets {
		ready(fmt.Sprintf("{target=%q}", target.Name), flag[target.State().Problem == ""])
	}
	requests := family("http_requests_total", "counter", "The requests that this instance answered, by status.")
	for class := 2; class < len(s.served); class++ {
		requests(fmt.Sprintf(`{status="%dxx"}`, class), s.served[class].Load())
	}
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(memory)
	family("memory_bytes", "gauge", "The memory that this process has mapped, without its browsers.")("", memory[0].Value.Uint64())
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	fmt.Fprint(w, out.String())
}
