package runtime

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// The codes of a [ProtocolError].
const (
	CodeParseError     = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternalError  = -32603

	// CodeBusy, CodeRateLimited and CodeDenied are specific to this runtime. They
	// mean that the request was not run, because the server is full, the caller
	// is over the rate limit, or the caller lacks permission.
	CodeBusy        = -31000
	CodeRateLimited = -31001
	CodeDenied      = -31002

	codeResourceNotFound    = -32002
	codeHeaderMismatch      = -32020
	codeMissingCapability   = -32021
	codeUnsupportedRevision = -32022
)

// ErrNotFound is how the handler of a resource tells the client that there is
// no such resource. [io/fs.ErrNotExist] does the same.
var ErrNotFound error = constantError("not found")

type constantError string

func (e constantError) Error() string { return string(e) }

// ProtocolError is a JSON-RPC error. A handler that returns one, wrapped or
// not, fails the whole request. Any other error from a tool becomes a result
// that the model reads.
type ProtocolError struct {
	Code    int
	Message string
	// Data is JSON, or empty.
	Data string

	// status, if not zero, is the HTTP status of the reply.
	status int
	// scopes lists the scopes that the tool needs, if the caller's token lacks any.
	scopes []string
}

// Error returns the message.
func (e *ProtocolError) Error() string { return e.Message }

// refuse returns a protocol error. A status of zero leaves the HTTP status to httpStatus.
func refuse(status, code int, format string, args ...any) *ProtocolError {
	return &ProtocolError{Code: code, Message: fmt.Sprintf(format, args...), status: status}
}

func invalidRequest(format string, args ...any) *ProtocolError {
	return refuse(http.StatusBadRequest, CodeInvalidRequest, format, args...)
}

func invalidParams(format string, args ...any) *ProtocolError {
	return refuse(0, CodeInvalidParams, format, args...)
}

func busy(what string, limit int) *ProtocolError {
	return refuse(http.StatusServiceUnavailable, CodeBusy,
		"the server is at its limit of %d %s; try again shortly", limit, what)
}

func requestTooLarge(limit int) *ProtocolError {
	return refuse(http.StatusRequestEntityTooLarge, CodeInvalidRequest,
		"the request is larger than the limit of %d bytes", limit)
}

func replyTooLarge(limit int) error {
	return fmt.Errorf("the result is larger than the reply limit of %d bytes; ask for less", limit)
}

func unsupportedRevision(requested string) *ProtocolError {
	err := refuse(http.StatusBadRequest, codeUnsupportedRevision, "unsupported protocol version %s", quote(requested))
	if protocol.ParseRevision(requested).Has(protocol.Sessions) {
		err.Message = "protocol version " + requested + " begins with an initialize request"
	}
	var data rawjson.Writer
	data.Object().Key("supported").Strings(protocol.Supported())
	data.Key("requested").String(truncate(requested, maxQuotedBytes))
	err.Data = string(data.Close())
	return err
}

// InvalidArguments marks err as a fault in the caller's arguments. It returns nil for nil.
func InvalidArguments(err error) error {
	if err == nil {
		return nil
	}
	return &argumentsError{err}
}

type argumentsError struct{ cause error }

func (e *argumentsError) Unwrap() error        { return e.cause }
func (e *argumentsError) Is(target error) bool { return target == ErrInvalidArguments }

func (e *argumentsError) Error() string {
	prefix, text := ErrInvalidArguments.Error(), e.cause.Error()
	if strings.HasPrefix(text, prefix) {
		return text
	}
	return prefix + ": " + text
}

func isArgumentsError(err error) bool { return errors.Is(err, ErrInvalidArguments) }

func isProtocolError(err error) bool {
	_, ok := errors.AsType[*ProtocolError](err)
	return ok
}

// asProtocolError converts any error to a JSON-RPC error.
func asProtocolError(err error) *ProtocolError {
	if failure, ok := errors.AsType[*ProtocolError](err); ok && failure != nil {
		return failure
	}
	if isArgumentsError(err) {
		return &ProtocolError{Code: CodeInvalidParams, Message: describe(err)}
	}
	return &ProtocolError{Code: CodeInternalError, Message: describe(err)}
}

// maxCauses keeps describe from looping on an error that wraps itself.
const maxCauses = 100

// describe returns err's text, followed by the text of each wrapped error that
// it does not already contain. For a rewordedError, it returns the text that was chosen.
func describe(err error) string {
	if reworded, ok := err.(rewordedError); ok { //nolint:errorlint // nothing wraps one
		return reworded.clientText
	}
	text := err.Error()
	causes := unwrap(err)
	for i := 0; i < len(causes) && i < maxCauses; i++ {
		if causes[i] == nil {
			continue
		}
		if cause := causes[i].Error(); !strings.Contains(text, cause) {
			text += ": " + cause
		}
		causes = append(causes, unwrap(causes[i])...)
	}
	if strings.TrimSpace(text) == "" {
		return "the handler failed, and its error has no text"
	}
	return text
}

func unwrap(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return append([]error(nil), joined.Unwrap()...)
	}
	return []error{errors.Unwrap(err)}
}

// maxQuotedBytes limits how much of a client's text an error repeats.
const maxQuotedBytes = 256

func quote[T string | []byte](text T) string {
	return fmt.Sprintf("%q", truncate(text, maxQuotedBytes))
}

// truncate cuts text to at most limit bytes, on a character boundary.
func truncate[T string | []byte](text T, limit int) T {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > 0 && end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
