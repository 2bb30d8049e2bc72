package types

import (
	"fmt"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// The outcomes that are counted, besides the exceptions.
const (
	bothAccept = "accepted by the schema and the strict decoder"
	bothRefuse = "refused by the schema and the strict decoder"
	written    = "written as encoding/json writes them"
	withheld   = "not written, as they break the output schema"
	survived   = "the same after a round trip through the typed client"
	forgiven   = "refused when strict, and read as their clean form when lenient"
)

// A trial tries one subject's values.
type trial struct {
	subject
	t               *testing.T
	strict, lenient *rig.Server
	input, output   func(value) error
	tally           map[string]int
	client          bool // the strict package has a typed client
	failed          bool
}

// errorf reports a subject's first failure, with its source.
func (r *trial) errorf(arguments value, format string, args ...any) {
	if !r.failed {
		r.t.Errorf("%s(%s): %s\n%s", r.tool, arguments, fmt.Sprintf(format, args...), r.source)
	}
	r.failed = true
}

// call returns the reply, and encoding/json's view of the arguments if the handler got them.
func (r *trial) call(server *rig.Server, arguments value) (reply rig.Reply, seen string) {
	return server.Call(r.t, r.tool, arguments.String()), server.Call(r.t, "seen", "").Text
}

func (r *trial) run() {
	for _, s := range r.samples {
		reply, seen := r.try(s.clean)
		if seen == "" {
			r.errorf(s.clean, "a valid value was refused: %s", reply.Text)
		} else if decoded := r.adapted(jsontree.MustParse(seen)); !r.covers(decoded, s.clean) {
			r.errorf(s.clean, "something was lost in %s", decoded)
		}
		r.checkLenient(s.sloppy, seen)
		if _, seen := r.try(s.sloppy); seen == "" {
			r.tally[forgiven]++
		}
	}
	for _, mutant := range r.mutants {
		r.try(mutant)
	}
}

// try checks the properties that hold for any value, valid or not.
func (r *trial) try(arguments value) (reply rig.Reply, seen string) {
	reply, seen = r.call(r.strict, arguments)
	r.checkDecoder(arguments, seen != "", reply)
	if seen != "" {
		r.checkEncoder(arguments, r.adapted(jsontree.MustParse(seen)), reply)
		r.checkLenient(arguments, seen)
		if r.client && reply.Outcome == rig.Success {
			r.checkClient(arguments, r.adapted(jsontree.MustParse(seen)))
		}
	}
	return reply, seen
}

// checkDecoder checks that the strict decoder accepts a value exactly when the schema does.
func (r *trial) checkDecoder(arguments value, accepted bool, reply rig.Reply) {
	invalid, excuse := r.input(arguments), r.excused(arguments)
	switch {
	case accepted && invalid == nil:
		r.tally[bothAccept]++
	case !accepted && invalid != nil:
		r.tally[bothRefuse]++
	case excuse != "" && accepted == (excuse == hostKey):
		r.tally["excused: "+string(excuse)]++
	case accepted:
		r.errorf(arguments, "the decoder accepts it, but: %v", invalid)
	default:
		r.errorf(arguments, "the schema accepts it, but: %s", reply.Text)
	}
}

// checkEncoder checks that the encoder writes what encoding/json does if that
// fits the output schema, and otherwise fails.
func (r *trial) checkEncoder(arguments, want value, reply rig.Reply) {
	switch invalid := r.output(want); {
	case invalid != nil && reply.Outcome == rig.ToolError:
		r.tally[withheld]++
	case invalid != nil:
		r.errorf(arguments, "the encoder wrote %s, but: %v", reply.Text, invalid)
	case reply.Structured == nil || reply.Structured.String() != want.String():
		r.errorf(arguments, "the encoder wrote %s, not %s", reply.Text, want)
	default:
		r.tally[written]++
	}
}

// checkClient checks that the Go value that the handler last got is the same
// when the client has sent it, and again when the client has read it back.
func (r *trial) checkClient(arguments, want value) {
	reply := r.strict.Call(r.t, "again", "")
	if reply.Outcome != rig.Success {
		r.errorf(arguments, "the client failed: %s", reply.Text)
		return
	}
	for _, stage := range reply.Structured.Members() {
		if got := r.adapted(jsontree.MustParse(stage.Value.Text())); !got.Equal(want) {
			r.errorf(arguments, "through the client, %s is %s, not %s", stage.Key, got, want)
			return
		}
	}
	r.tally[survived]++
}

// checkLenient checks that the lenient decoder reads a value as the strict one read its clean form.
func (r *trial) checkLenient(arguments value, want string) {
	if reply, seen := r.call(r.lenient, arguments); seen != want {
		r.errorf(arguments, "the lenient decoder read %q, not %q: %s", seen, want, reply.Text)
	}
}

// covers reports whether decoded holds all that was sent, except for fields that may be left out for being empty.
func (r *trial) covers(decoded, sent value) bool {
	switch {
	case decoded.Kind() != sent.Kind() || len(decoded.Items()) != len(sent.Items()):
		return false
	case sent.Kind() != jsontree.Array && sent.Kind() != jsontree.Object:
		return decoded.Equal(sent)
	}
	for i, item := range sent.Items() {
		if !r.covers(decoded.Items()[i], item) {
			return false
		}
	}
	for _, member := range sent.Members() {
		if kept := decoded.Get(member.Key); kept == nil && !r.omittable[member.Key] || kept != nil && !r.covers(kept, member.Value) {
			return false
		}
	}
	return true
}
