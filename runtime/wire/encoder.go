package wire

import (
	"errors"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Encoder writes a result as compact JSON and checks it, in one pass.
type Encoder struct {
	tracker
	out      []byte
	maxDepth int
	maxBytes int
	// stopped is set when the result is too large or too deep. That also ends the encoding of a cyclic value.
	stopped  bool
	tooLarge bool
	// discriminator and variant are the first key and value of the next struct, if it is a union's variant.
	discriminator, variant string

	view view
}

// keptBytes is the largest buffer that an encoder holds on to between results.
const keptBytes = 1 << 20

// Reset starts a result of at most maxBytes, in which arrays and objects may nest maxDepth deep.
func (e *Encoder) Reset(maxDepth, maxBytes int) {
	e.reset()
	e.view.reset()
	if e.out = e.out[:0]; cap(e.out) > keptBytes {
		e.out = nil
	}
	e.maxDepth, e.maxBytes, e.stopped, e.tooLarge, e.discriminator = maxDepth, maxBytes, false, false, ""
}

// Bytes returns the JSON, which is complete only if Err is nil. It is valid until Reset.
func (e *Encoder) Bytes() []byte { return e.out }

// Err returns nil if the result is valid. Otherwise it says that the result is
// too large, or gives the JSON path of each value that breaks the schema.
func (e *Encoder) Err() error {
	if !e.fits(0) {
		limit := strconv.Itoa(e.maxBytes)
		return errors.New("the result is larger than the reply limit of " + limit + " bytes; ask for less")
	}
	return e.err("the tool's result breaks its own schema:\n")
}

// fits reports whether size more bytes stay within the limit.
func (e *Encoder) fits(size int) bool {
	if size > e.maxBytes-len(e.out) {
		e.tooLarge, e.stopped = true, true
	}
	return !e.tooLarge
}

func (e *Encoder) running() bool { return !e.stopped && !e.full() && e.fits(0) }

func (e *Encoder) canOpen() bool {
	if e.running() && len(e.path) >= e.maxDepth {
		e.fail("is nested more than " + strconv.Itoa(e.maxDepth) + " deep, or holds itself")
		e.stopped = true
	}
	return e.running()
}

// Object starts an object, which EndObject ends. If it is false, the caller
// must write nothing of the object.
func (e *Encoder) Object() bool {
	if !e.canOpen() {
		return false
	}
	e.pushObject(len(e.out))
	e.out = append(e.out, '{')
	if key := e.discriminator; key != "" {
		e.discriminator = ""
		EncodeString(e.Key(key), &e.variant)
	}
	return true
}

// Variant makes the next object start with a union's discriminator, and returns e.
func (e *Encoder) Variant(discriminator, name string) *Encoder {
	e.discriminator, e.variant = discriminator, name
	return e
}

// Key writes a key of the open object, and returns e for its value.
func (e *Encoder) Key(name string) *Encoder {
	top := e.top()
	if len(e.out) > top.start+1 {
		e.out = append(e.out, ',')
	}
	top.key = name
	if at := len(e.out); jsonscan.PutPlain(e.out[:cap(e.out)], at, name) {
		e.out = e.out[:at+len(name)+len(`""`)]
	} else {
		e.out = jsonscan.AppendString(e.out, name)
	}
	e.out = append(e.out, ':')
	return e
}

// EndObject ends the open object.
func (e *Encoder) EndObject() Value {
	if e.HasBudget() && len(e.path) == 1 {
		e.applyBudget()
	}
	return e.close('}')
}

// Array starts an array, which EndArray ends. If it is false, the caller must
// write nothing of the array.
func (e *Encoder) Array() bool {
	if !e.canOpen() {
		return false
	}
	e.pushArray(len(e.out))
	e.out = append(e.out, '[')
	return true
}

// Item starts an element of the open array, and returns e for its value.
func (e *Encoder) Item() *Encoder {
	top := e.top()
	top.index++
	if top.index > 0 {
		e.out = append(e.out, ',')
	}
	return e
}

// EndArray ends the open array.
func (e *Encoder) EndArray() Value { return e.close(']') }

func (e *Encoder) close(bracket byte) Value {
	closed := e.pop()
	e.out = append(e.out, bracket)
	if !e.running() {
		return Value{}
	}
	return e.container(closed, e.out[closed.start:])
}

// wrote stores out, which is the output with one scalar appended, and returns that scalar's Value.
func (e *Encoder) wrote(out []byte) Value {
	raw := out[len(e.out):]
	e.out = out
	return e.scalar(raw)
}

// Null writes null.
func (e *Encoder) Null() Value { return e.wrote(append(e.out, "null"...)) }

// Refuse records a problem for a value that the schema cannot represent, such as a nil union.
func (e *Encoder) Refuse(problem string) Value { return e.fail(problem) }

// IsZero reports whether *v is the zero value, for omitempty and omitzero.
func IsZero[T comparable](v *T) bool {
	var zero T
	return *v == zero
}
