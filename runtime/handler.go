package runtime

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"
)

// Middleware wraps handlers. It sees [Call.Item], [Call.Arguments], and the
// error just as the handler returned it.
type Middleware func(next Handler) Handler

// runHandler runs the middleware and the handler. If it returns nil, the result is in call.outcome.
func runHandler(call *Call) error {
	r, s := call.request, call.request.server
	if err := checkRate(r); err != nil {
		return err
	}
	if err := readAnswers(r); err != nil {
		return err
	}
	if s.opts.Logger.Enabled(&r.ctx, slog.LevelDebug) {
		defer logCall(r, time.Now())
	}
	r.ranHandler = true
	r.cause = call.settle(s.chain(&r.ctx, call))
	return reword(r, r.cause)
}

// logCall leaves the arguments out, because they may hold a secret.
func logCall(r *Request, start time.Time) {
	r.server.opts.Logger.DebugContext(&r.ctx, "call",
		"kind", r.entry.Kind.String(), "name", r.entry.Name, "duration", time.Since(start), "failed", r.cause != nil)
}

// invoke is the innermost handler. It turns a panic, a timeout and a result that
// could not be encoded into errors, so that middleware sees them.
func invoke(ctx context.Context, call *Call) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = logPanic(call.request, value)
		}
		err = call.settle(err)
	}()
	e := call.request.entry
	if e.Tool != nil && e.Tool.Timeout > 0 {
		return invokeWithin(ctx, call, e.Tool.Timeout)
	}
	return e.handler(ctx, call)
}

func invokeWithin(ctx context.Context, call *Call, timeout time.Duration) error {
	const errTimedOut constantError = "the tool timed out"
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimedOut)
	defer cancel()
	err := call.request.entry.handler(ctx, call)
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		return fmt.Errorf("%w after %s: %w", errTimedOut, timeout, err)
	}
	return err
}

const errPanicked constantError = "internal error: the handler panicked; the server's log has the details"

// logPanic logs a panic, and returns an error that tells the client only that there was one.
func logPanic(r *Request, value any) error {
	var name string
	if r.entry != nil {
		name = r.entry.Name // The requested URI is not logged, because it may hold arguments.
	}
	r.server.opts.Logger.Error("panic",
		"method", r.Method(), "name", name, "value", fmt.Sprint(value), "stack", string(debug.Stack()))
	return errPanicked
}

// checkRate counts a call against its caller: the token's subject, or else the client's IP address.
func checkRate(r *Request) error {
	limiter := r.server.limiter
	if limiter == nil || taskRunOf(r) != nil { // A task was counted when it was created.
		return nil
	}
	who := r.caller.identity()
	if who == "" {
		who = r.transport.remoteHost()
	}
	if limiter.Allow(who) {
		return nil
	}
	return refuse(http.StatusTooManyRequests, CodeRateLimited,
		"the limit is %g calls a second; try again shortly", limiter.PerSecond)
}
