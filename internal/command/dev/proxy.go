package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// drainLimit is how long a replaced process may keep running for its unfinished calls and tasks.
const drainLimit = 10 * time.Minute

// proxy passes messages between the host and the server's processes. New
// requests go to the current process. An older one runs until its work is done.
type proxy struct {
	host io.Writer
	log  *log.Logger

	mu        sync.Mutex
	current   *server // nil before the first server, and after it has exited
	running   map[*server]bool
	session   session
	questions map[jsonrpc.ID]question // by the ID that the host sees
	lastID    int
}

// question is a request from a server to the host. It gets a new ID, because two processes may use the same one.
type question struct {
	from *server
	id   jsonrpc.ID
}

func newProxy(host io.Writer, log *log.Logger) *proxy {
	return &proxy{host: host, log: log, running: map[*server]bool{}, questions: map[jsonrpc.ID]question{}}
}

func (p *proxy) currentServer() *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.current
}

// swap makes next the current server, and tells the host that the lists changed.
func (p *proxy) swap(next *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous := p.current
	p.current, p.running[next] = next, true
	go p.relay(next)
	for _, request := range p.session.replay(p.newID) {
		next.send(encode(request))
	}
	for _, notification := range p.session.listsChanged() {
		p.toHost(encode(notification))
	}
	if previous != nil {
		p.finishIfIdle(previous)
		time.AfterFunc(drainLimit, func() { _ = previous.stop(process.ExitGrace) })
	}
}

func (p *proxy) finishIfIdle(s *server) {
	if s != p.current && len(s.calls)+len(s.unfinished) == 0 {
		s.finish(finishGrace)
	}
}

// close stops every server. They may finish their calls, unless ctx ends.
func (p *proxy) close(ctx context.Context) {
	p.mu.Lock()
	servers := slices.Collect(maps.Keys(p.running))
	for _, s := range servers {
		s.finish(finishGrace)
	}
	p.mu.Unlock()
	for _, s := range servers {
		select {
		case <-s.done:
		case <-ctx.Done():
			_ = s.stop(process.ExitGrace)
			<-s.done
		}
	}
}

func (p *proxy) newID() jsonrpc.ID {
	p.lastID++
	return jsonrpc.StringID(fmt.Sprint(idPrefix, p.lastID))
}

func (p *proxy) toHost(line []byte) {
	_, _ = fmt.Fprintf(p.host, "%s\n", line) // If the host has gone, the end of stdin reports that.
}

// fromHost handles one line from the host.
func (p *proxy) fromHost(line []byte) {
	message, _ := jsonrpc.DecodeMessage(line)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		p.hostRequest(message, line)
	case *jsonrpc.Response:
		if asked, ok := p.questions[message.ID]; ok {
			delete(p.questions, message.ID)
			message.ID = asked.id
			asked.from.send(encode(message))
		}
	default:
		// The server answers a batch or a malformed message.
		if p.current != nil {
			p.current.send(line)
		}
	}
}

func (p *proxy) hostRequest(request *jsonrpc.Request, line []byte) {
	params := parse(request.Params)
	p.session.record(request, params)
	taskID, state := params.Get("taskId").Text(), params.Get("requestState").Text()
	cancelled := cancelledID(request, params)
	to := p.current
	for s := range p.running {
		if _, runs := s.calls[cancelled]; runs || s.unfinished[cmp.Or(taskID, state)] {
			to = s
		}
	}
	if to == nil {
		if request.IsCall() {
			p.toHost(serverExited(request.ID))
		}
		return
	}
	switch {
	case request.Method == methodListen:
		// The subscription outlives the process, so the proxy acknowledges it and never passes on a reply.
		p.toHost(encode(acknowledgement(request.ID, params)))
	case request.IsCall():
		to.calls[request.ID] = hostCall{request.Method, taskID}
	}
	to.send(line)
	delete(to.calls, cancelled) // A cancelled request gets no reply.
	delete(to.unfinished, state)
	p.finishIfIdle(to)
}

// relay passes on a server's output until it exits.
func (p *proxy) relay(s *server) {
	defer close(s.done)
	for {
		line, err := s.next(p.log)
		if err != nil {
			break
		}
		p.fromServer(s, line)
	}
	exit := s.stop(process.ExitGrace)
	s.stdout.Close()

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.running, s)
	maps.DeleteFunc(p.questions, func(_ jsonrpc.ID, asked question) bool { return asked.from == s })
	if s == p.current {
		p.current = nil
		if !s.stopping {
			status := cmp.Or(exit, errors.New("exit status 0"))
			p.log.Printf("the server exited (%v); the host's next request starts it again", status)
		}
	}
	for id := range s.calls {
		p.toHost(serverExited(id))
	}
}

func (p *proxy) fromServer(s *server, line []byte) {
	message, _ := jsonrpc.DecodeMessage(line)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		p.serverRequest(s, message, line)
	case *jsonrpc.Response:
		p.serverResponse(s, message, line)
	default:
		p.toHost(line) // the reply to a batch or to a malformed message
	}
}

func (p *proxy) serverRequest(s *server, request *jsonrpc.Request, line []byte) {
	switch {
	case request.IsCall():
		asked := question{s, request.ID}
		request.ID = p.newID()
		p.questions[request.ID] = asked
		p.toHost(encode(request))
	case request.Method == methodCancelled:
		// Only the cancellation of a question is passed on. A server also sends this to end a subscription.
		params := parse(request.Params)
		for id, asked := range p.questions {
			if asked == (question{s, cancelledID(request, params)}) {
				delete(p.questions, id)
				p.toHost(encode(notification(methodCancelled, params.Clone().Set("requestId", idValue(id)))))
			}
		}
	case request.Method != methodAcknowledged:
		p.toHost(line)
	}
}

func (p *proxy) serverResponse(s *server, response *jsonrpc.Response, line []byte) {
	call, ok := s.calls[response.ID]
	if !ok {
		return // It answers a replayed request, a subscription or a cancelled call.
	}
	delete(s.calls, response.ID)
	result := parse(response.Result)
	s.noteUnfinished(call, result)
	if changed := declareAllLists(call.method, response, result); changed != nil {
		line = encode(&jsonrpc.Response{ID: response.ID, Result: []byte(changed.String())})
	}
	p.toHost(line)
	p.finishIfIdle(s)
}

// noteUnfinished records the task or the round trip that a result starts, or the task that it ends.
func (s *server) noteUnfinished(call hostCall, result *jsontree.Value) {
	status := result.Get("status").Text()
	switch resultType := result.Get("resultType").Text(); {
	case resultType == "input_required":
		s.unfinished[result.Get("requestState").Text()] = true
	case resultType == "task":
		s.unfinished[result.Get("taskId").Text()] = true
	case call.method == "tasks/get" && status != "working" && status != "input_required":
		delete(s.unfinished, call.taskID)
	}
	delete(s.unfinished, "") // With no requestState, any process can take the retry.
}
