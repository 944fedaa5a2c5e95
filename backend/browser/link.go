package browser

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/rpcc"
	"github.com/tidwall/gjson"
)

// wire carries whole protocol messages.
type wire interface {
	Read() (string, error)
	Write(message []byte) error
	Close() error
}

// link shares one wire among flat sessions, which the cdp library does not do by itself.
type link struct {
	ctx      context.Context
	cancel   context.CancelFunc
	wire     wire
	writing  sync.Mutex
	sessions sync.Map
}

// listener gets a session's events on the link's reader, so it must not block. In return, an event
// has been handled before any later reply is seen.
type listener func(method string, params gjson.Result)

// session is the connection to one target: the browser, a page or a worker.
type session struct {
	*cdp.Client
	conn    *rpcc.Conn
	ctx     context.Context
	cancel  context.CancelFunc
	link    *link
	id      string
	listen  listener
	replies chan rpcc.Response
}

func newLink(w wire) *link {
	l := &link{wire: w}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	go l.read()
	return l
}

func (l *link) close() {
	l.cancel()
	_ = l.wire.Close()
}

func (l *link) attach(id string, listen listener) *session {
	s := &session{link: l, id: id, listen: listen, replies: make(chan rpcc.Response, 16)}
	s.ctx, s.cancel = context.WithCancel(l.ctx)
	l.sessions.Store(id, s)
	// Dial cannot fail here: the dialer does not, and there is no context to end.
	s.conn, _ = rpcc.Dial("",
		rpcc.WithDialer(func(context.Context, string) (io.ReadWriteCloser, error) { return nil, nil }),
		rpcc.WithCodec(func(io.ReadWriter) rpcc.Codec { return s }))
	s.Client = cdp.NewClient(s.conn)
	return s
}

// detach fails the calls that a session still waits for.
func (l *link) detach(id string) {
	if s, ok := l.sessions.LoadAndDelete(id); ok {
		s.(*session).cancel()
	}
}

func (l *link) read() {
	defer l.cancel()
	for {
		message, err := l.wire.Read()
		if err != nil {
			return
		}
		l.deliver(message)
	}
}

func (l *link) deliver(message string) {
	var reply rpcc.Response
	var id string
	var params gjson.Result
	for key, value := range gjson.Parse(message).ForEach {
		switch key.Str {
		case "id":
			reply.ID = value.Uint()
		case "result":
			reply.Result = json.RawMessage(value.Raw)
		case "error":
			reply.Error = &rpcc.ResponseError{Code: value.Get("code").Int(), Message: value.Get("message").Str}
		case "method":
			reply.Method = value.Str
		case "params":
			params = value
		case "sessionId":
			id = value.Str
		}
	}
	if reply.Method == "Target.detachedFromTarget" {
		l.detach(params.Get("sessionId").Str)
	}
	found, ok := l.sessions.Load(id)
	if !ok {
		return
	}
	s := found.(*session)
	if reply.Method != "" {
		s.listen(reply.Method, params)
		return
	}
	select {
	case s.replies <- reply:
	case <-s.ctx.Done():
	}
}

// WriteRequest implements rpcc.Codec.
func (s *session) WriteRequest(request *rpcc.Request) error {
	message, err := json.Marshal(struct {
		*rpcc.Request
		SessionID string `json:"sessionId,omitempty"`
	}{request, s.id})
	if err != nil {
		return err
	}
	s.link.writing.Lock()
	defer s.link.writing.Unlock()
	if s.link.wire.Write(message) != nil {
		s.link.cancel()
		return ErrCrashed
	}
	return nil
}

// ReadResponse implements rpcc.Codec.
func (s *session) ReadResponse(response *rpcc.Response) error {
	select {
	case *response = <-s.replies:
		return nil
	case <-s.ctx.Done():
		return ErrCrashed
	}
}
