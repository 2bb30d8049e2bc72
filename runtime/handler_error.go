package runtime

import (
	"cmp"
	"errors"
	"strings"
)

// These errors are for [errors.Is] in middleware and in Options.ErrorText.
var (
	// ErrInvalidArguments matches the error for arguments that break the schema,
	// and any error from [InvalidArguments].
	ErrInvalidArguments error = constantError("invalid arguments")
	// ErrInvalidResult matches the error for a handler that succeeded, but whose
	// result breaks its schema or is too large to encode.
	ErrInvalidResult error = constantError("invalid result")
)

type resultError struct{ error }

func (resultError) Is(target error) bool { return target == ErrInvalidResult }

// invalidResult logs why a result cannot be sent, since only the server's author can fix that.
func invalidResult(r *Request, cause error) error {
	// The values are left out of the log, because they may be secret.
	problems := strings.Split(cause.Error(), "\n")
	for i, problem := range problems {
		problems[i], _, _ = strings.Cut(problem, ", got ")
	}
	text := strings.Join(problems, " ")
	details := []any{"kind", r.entry.Kind.String(), "name", r.entry.Name, "problem", text}
	if strings.Contains(text, `: expected one of "`) {
		details = append(details, "fix", "a string type with constants allows only those; to allow other values, "+
			"put //mcp:enum open on the type, or enums=marked on //mcp:package")
	}
	r.server.opts.Logger.ErrorContext(&r.ctx, "invalid result", details...)
	return resultError{cause}
}

// rewordedError is a handler's error with a different text for the client, which describe returns.
type rewordedError struct {
	error
	clientText string
}

func (e rewordedError) Unwrap() error { return e.error }

// toolRanNotice stops a model from repeating a write whose result was lost.
const toolRanNotice = "The tool did run, so calling it again would repeat what it did."

// reword decides what the client is told of the error, if any, from a handler and its middleware.
func reword(r *Request, err error) error {
	if err == nil || isArgumentsError(err) || isProtocolError(err) || errors.Is(err, ErrInputRequired) {
		return err
	}
	text := describe(err)
	if errorText := r.server.opts.ErrorText; errorText != nil {
		text = cmp.Or(errorText(&r.ctx, err), "the call failed")
	}
	if tool := r.entry.Tool; tool != nil && tool.Annotations.ReadOnly != HintTrue && errors.Is(err, ErrInvalidResult) {
		text += "\n" + toolRanNotice
	}
	return rewordedError{err, text}
}
