package golden

import (
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

const (
	continuation = "\n  "
	absent       = "absent"
)

// A session holds a case's servers, one for each profile that it asks for.
type session struct {
	program rig.Program
	name    string
	servers map[string]*rig.Server
}

func (c goldenCase) checkCalls(t *testing.T, program rig.Program) {
	section := c.section("calls")
	if section == nil {
		return
	}
	s := session{program, c.name, map[string]*rig.Server{}}
	lines := logicalLines(string(section.Data))
	for i := 0; i < len(lines); i++ {
		request := lines[i]
		if strings.HasPrefix(request, "#") {
			continue
		}
		if i++; i == len(lines) {
			t.Fatalf("%s has no reply", request)
		}
		outcome, text, _ := strings.Cut(lines[i], " ")
		got := s.run(t, request, text)
		switch {
		case got.Outcome != rig.Outcome(outcome), got.Outcome == rig.Success && got.Text != text:
			t.Errorf("%s\n got: %s %s\nwant: %s", request, got.Outcome, got.Text, lines[i])
		case got.Outcome != rig.Success:
			lines[i] = outcome + " " + got.Text
		}
	}
	var script strings.Builder
	for _, line := range lines {
		script.WriteString(strings.ReplaceAll(line, "\n", continuation) + "\n")
	}
	c.expect(t, section, script.String())
}

// logicalLines joins each indented line to the one before it.
func logicalLines(script string) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(script, "\n"), "\n") {
		if rest, ok := strings.CutPrefix("\n"+line, continuation); ok && len(lines) > 0 {
			lines[len(lines)-1] += "\n" + rest
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s session) server(t *testing.T, profile string) *rig.Server {
	if s.servers[profile] == nil {
		s.servers[profile] = s.program.Start(t, s.name, profile)
	}
	return s.servers[profile]
}

// run sends a request. JSON that equals want is given back as want writes it.
func (s session) run(t *testing.T, request, want string) rig.Reply {
	verb, rest, _ := strings.Cut(request, " ")
	first, rest, _ := strings.Cut(rest, " ")
	second, last, _ := strings.Cut(rest, " ")
	var found *jsontree.Value
	switch verb {
	case "call":
		return s.call(t, first, rest)
	case "list":
		tool := s.server(t, first).Tools(t)[second]
		if tool == nil {
			t.Fatalf("%s: there is no such tool", request)
		}
		found = at(tool, last)
	case "send":
		reply := s.server(t, "exact").Send(t, second, last)
		if refusal, ok := rig.Refusal(reply); ok {
			return refusal
		}
		found = at(reply.Get("result"), first)
	default:
		t.Fatalf("%s: there is no such request", request)
	}
	if found == nil {
		return rig.Reply{Outcome: rig.Success, Text: absent}
	}
	if wanted, err := jsontree.Parse([]byte(want)); err == nil && wanted.Equal(found) {
		return rig.Reply{Outcome: rig.Success, Text: want}
	}
	return rig.Reply{Outcome: rig.Success, Text: found.String()}
}

func (s session) call(t *testing.T, tool, arguments string) rig.Reply {
	server := s.server(t, "exact")
	reply, schema := server.Call(t, tool, arguments), server.Tools(t)[tool].Get("outputSchema")
	if (reply.Structured != nil) != (reply.Outcome == rig.Success && schema != nil) {
		t.Errorf("%s %s: structuredContent belongs with a success under an output schema, and only there", tool, arguments)
	} else if reply.Structured != nil {
		if text, err := jsontree.Parse([]byte(reply.Text)); err != nil || text.String() != reply.Structured.String() {
			t.Errorf("%s %s: the text is %s, and structuredContent %s", tool, arguments, reply.Text, reply.Structured)
		}
		if err := rig.Validator(t, schema)(reply.Structured); err != nil {
			t.Errorf("%s %s: %v", tool, arguments, err)
		}
	}
	return reply
}

// at follows a JSON pointer that has no escapes.
func at(v *jsontree.Value, pointer string) *jsontree.Value {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && i < len(v.Items()) {
			v = v.Items()[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}
