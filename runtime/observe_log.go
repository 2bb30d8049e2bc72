package runtime

import (
	"context"
	"errors"
	"log/slog"
	"strings"
)

// maxLoggedBytes limits the text of an error in the log.
const maxLoggedBytes = 2 << 10

// logFailure logs a request that failed or was refused.
func logFailure(r *Request, o *Observation) {
	level, message := slog.LevelWarn, "call failed"
	switch {
	case o.Err == nil || o.Outcome == OutcomeCancelled:
		return
	case errors.Is(o.Err, errPanicked) || errors.Is(o.Err, ErrInvalidResult):
		return // These were logged, with more detail, where they were found.
	case o.Outcome == OutcomeToolError && r.cause == nil:
		return // The run of the task has logged it.
	case o.Outcome == OutcomeRefused:
		level, message = slog.LevelDebug, "request refused"
	case o.Outcome == OutcomeInvalidArguments || o.Code == CodeInvalidParams || o.Code == codeResourceNotFound:
		level = slog.LevelInfo // The mistake is the caller's.
	}
	logger := r.server.opts.Logger
	if !logger.Enabled(&r.ctx, level) {
		return
	}
	details := []slog.Attr{slog.String("method", r.method.name)}
	if o.Item.Name != "" {
		details = append(details, slog.String("name", o.Item.Name))
	}
	switch o.Outcome {
	case OutcomeInvalidArguments:
		// The error's own text quotes the arguments, which may be secret.
		details = append(details, slog.String("error", ErrInvalidArguments.Error()), slog.Any("fields", o.InvalidFields))
	case OutcomeRefused:
		// The message may quote a URI or a header that the client sent.
		details = append(details, slog.Int("code", o.Code))
	default:
		details = append(details, slog.String("error", truncate(withoutToken(r, describe(o.Err)), maxLoggedBytes)))
	}
	logger.LogAttrs(&r.ctx, level, message, details...)
}

// withoutToken hides the request's bearer token, in case a handler put it in an error.
func withoutToken(r *Request, text string) string {
	_, token, _ := strings.Cut(r.Header().Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if token == "" {
		return text
	}
	return strings.ReplaceAll(text, token, "[token]")
}

// levelHandler replaces the minimum level of a handler.
type levelHandler struct {
	slog.Handler
	minimum slog.Leveler
}

func (h levelHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= h.minimum.Level()
}

func (h levelHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return levelHandler{h.Handler.WithAttrs(attrs), h.minimum}
}

func (h levelHandler) WithGroup(name string) slog.Handler {
	return levelHandler{h.Handler.WithGroup(name), h.minimum}
}
