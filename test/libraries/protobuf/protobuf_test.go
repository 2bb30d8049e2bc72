package protobuf

import (
	"encoding/base64"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// fixture is the server of testdata/tools.go for one Go API.
type fixture struct {
	*rig.Server
	tools    map[string]*jsontree.Value
	messages map[string]protoreflect.MessageDescriptor
}

func TestProtobuf(t *testing.T) {
	t.Parallel()
	module := testenv.Module(t, nil)
	messages := map[string]map[string]protoreflect.MessageDescriptor{}
	for _, api := range apis {
		messages[api] = writeMessages(t, module, api)
		testenv.Write(t, module, map[string]string{api + "/tools.go": readData(t, "tools.go", api) + rig.LocalConn})
	}
	testenv.Write(t, module, map[string]string{"strict/tools.go": testenv.Read(t, "testdata/strict.go")})
	if diagnostics := rig.Generate(t, module, "./...").Sorted(module); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	program := rig.Build(t, module, append([]string{"strict"}, apis...))
	t.Run("strict", func(t *testing.T) { testStrict(t, program.Start(t, "strict", "exact")) })
	for _, api := range apis {
		t.Run(api, func(t *testing.T) {
			f := fixture{Server: program.Start(t, api, "exact"), messages: messages[api]}
			f.tools = f.Tools(t)
			t.Run("schema", f.testSchema)
			t.Run("calls", f.testCalls)
			t.Run("other forms", f.testOtherForms)
			t.Run("view", f.testView)
			t.Run("bad results", f.testBadResults)
			for _, name := range []string{"Everything", "Legacy", "Edition"} {
				t.Run("random "+name, func(t *testing.T) { f.testRandom(t, name) })
			}
		})
	}
}

// write returns the reply of a tool whose result is m.
func (f fixture) write(t *testing.T, m proto.Message) rig.Reply {
	t.Helper()
	data, err := proto.MarshalOptions{AllowPartial: true}.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	tool := "write_" + string(m.ProtoReflect().Descriptor().Name())
	return f.Call(t, tool, `{"data":"`+base64.StdEncoding.EncodeToString(data)+`"}`)
}

// checkRead checks that a handler gets want when it is called with arguments.
func (f fixture) checkRead(t *testing.T, tb rapid.TB, arguments string, want proto.Message) {
	tb.Helper()
	reply := f.Call(t, "read_"+string(want.ProtoReflect().Descriptor().Name()), arguments)
	if reply.Outcome != rig.Success {
		tb.Fatalf("%s: %s", arguments, reply.Text)
	}
	data, _ := base64.StdEncoding.DecodeString(reply.Structured.Get("data").Text())
	got := want.ProtoReflect().New().Interface()
	if err := proto.Unmarshal(data, got); err != nil || !proto.Equal(got, want) {
		tb.Fatalf("%s (%v):\n got %v\nwant %v", arguments, err, got, want)
	}
}

func (f fixture) testRandom(t *testing.T, name string) {
	validInput := rig.Validator(t, f.tools["read_"+name].Get("inputSchema"))
	validOutput := rig.Validator(t, f.tools["write_"+name].Get("outputSchema"))
	testenv.Check(t, func(rt *rapid.T) {
		m, d := dynamicpb.NewMessage(f.messages[name]), &drawer{T: rt}
		d.fill(m, rapid.IntRange(1, 3).Draw(rt, "depth"))
		text, err := protojson.Marshal(m)
		if err != nil {
			rt.Fatal(err)
		}
		want := jsontree.MustParse(string(text))
		if reply := f.write(t, m); !reply.Structured.Equal(want) {
			rt.Fatalf("the result differs from protojson:\n got %s\nwant %s", reply.Text, want)
		}
		if err := validOutput(want); err != nil {
			rt.Fatalf("%s is not valid under the output schema: %v", want, err)
		}
		if err := validInput(want); err != nil && !d.unlisted {
			rt.Fatalf("%s is not valid under the input schema: %v", want, err)
		}
		f.checkRead(t, rt, want.String(), m)
		if name == "Everything" {
			if reply := f.Call(t, "through_client", want.String()); !reply.Structured.Equal(want) {
				rt.Fatalf("through the typed client:\n got %s\nwant %s", reply.Text, want)
			}
		}
	})
}

// testSchema has a message with a timestamp, an enum and a oneof.
func (f fixture) testSchema(t *testing.T) {
	const oneof = `\n\nAt most one of card and bankTransfer may be set.`
	want := jsontree.MustParse(`{"type":"object","properties":{
		"orderId":{"type":"string","description":"The order's number.","pattern":"^-?(0|[1-9][0-9]*)$"},
		"placedAt":{"type":"string","description":"When it was placed.","format":"date-time"},
		"status":{"type":"string","description":"Where an order is.\n\n- STATUS_OPEN: Not yet shipped.",
			"enum":["STATUS_UNSPECIFIED","STATUS_OPEN","STATUS_SHIPPED","STATUS_LOST"]},
		"card":{"type":"string","description":"The last digits of the card.` + oneof + `"},
		"bankTransfer":{"type":"object","description":"A bank transfer.` + oneof + `","properties":{"iban":{"type":"string"}}},
		"validFor":{"type":"string","description":"How long the offer holds.\n\nA number of seconds, such as \"1.5s\".",
			"pattern":"^-?[0-9]+(\\.[0-9]{1,9})?s$"},
		"done":{"type":"boolean","description":"Use status.","deprecated":true}}}`)
	if got := f.tools["echo_order"].Get("inputSchema"); got.String() != want.String() {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func (f fixture) testCalls(t *testing.T) {
	const order = `{"orderId":"9007199254740993","placedAt":"2030-01-31T15:04:05.250Z","status":"STATUS_OPEN","card":"4242"}`
	deep := strings.Repeat(`{"parent":`, 5000) + "{}" + strings.Repeat("}", 5000)
	many := "[" + strings.Repeat("{},", 1_300_000) + "{}]"
	for _, c := range []struct{ tool, arguments, want string }{
		{"echo_order", order, "= " + order},
		{"echo_order", `{"card":null,"bankTransfer":{},"status":"","orderId":""}`, `= {"bankTransfer":{}}`},
		{"ping", `{}`, `= {}`},
		{"mixed", `{"status":"STATUS_LOST","since":"2030-01-01T01:00:00+01:00","count":5}`,
			`= {"s":"STATUS_LOST","t":"2030-01-01T00:00:00Z","n":5}`},

		{"echo_order", `{"card":"1","bankTransfer":{}}`, `! $.bankTransfer: cannot go with "card"; send only one of them`},
		{"echo_order", `{"orderId":"1","order_id":"2"}`, `! $.orderId: appears twice`},
		{"echo_order", `{"orderId":"9223372036854775808"}`, `! $.orderId: expected an integer from -9223372036854775808`},
		{"echo_order", `{"orderId":9007199254740993}`, `! $.orderId: expected an integer in a string`},
		{"echo_order", `{"status":"OPEN"}`, `! $.status: expected one of "STATUS_UNSPECIFIED"`},
		{"echo_order", `{"placedAt":"0000-12-31T00:00:00Z"}`, `! $.placedAt: expected a date-time in the years 0001 to 9999`},
		{"echo_order", `{"validFor":"1m30s"}`, `! $.validFor: expected a number of seconds such as "1.5s"`},
		{"echo_order", `{"validFor":"315576000001s"}`, `! $.validFor: expected a number of seconds`},
		{"read_Everything", `{"children":{"a":{"orders":[{},{"bankTransfer":{"iban":[]}}]}}}`,
			`! $.children.a.orders[1].bankTransfer.iban: expected a string, got an array`},
		{"read_Everything", `{"orders":[null]}`, `! $.orders[0]: expected an object, got null`},
		{"read_Everything", `{"byBool":{"yes":""}}`, `! $.byBool.yes: expected one of "false", "true"`},
		{"read_Everything", `{"mask":"a,,b"}`, `! $.mask: expected field names separated by commas`},
		{"read_Everything", `{"any":{"@type":"nowhere/no.Such"}}`, `! unable to resolve`},
		{"read_Everything", `{"struct":{"a":[1e999]}}`, `! $.struct.a[0]: expected a number that fits`},
		{"read_Legacy", `{"line":[{}]}`, "! $.line[0].text: is required, but is missing\n$.id: is required"},

		{"echo_review", `{"title":"","id":"ignored"}`, `= {"title":""}`},
		{"echo_review", `{}`, `! $.title: is required`},
		{"echo_review", `{"title":"too long"}`, `! $.title: expected at most 5 characters`},
		{"echo_review", `{"title":"a","stars":"NaN"}`, `! $.stars: expected a number`},
		{"echo_review", `{"title":"a","status":99}`, `! $.status: expected one of "STATUS_OPEN", "STATUS_SHIPPED"`},

		{"read_Everything", deep, "? nest"},
		{"read_Everything", `{"orders":` + many + `}`, "! bytes of memory"},
		{"read_Everything", `{"values":` + many + `}`, "! bytes of memory"},
		{"read_Everything", `{"any":{"@type":"x/google.protobuf.ListValue","value":` + many + `}}`, "! bytes of memory"},
		{"cycle", `{}`, "! holds itself"},
	} {
		reply := f.Call(t, c.tool, c.arguments)
		outcome, text, _ := strings.Cut(c.want, " ")
		if string(reply.Outcome) != outcome || !strings.Contains(reply.Text, text) {
			t.Errorf("%s %.200s:\n got %s %.300s\nwant %s", c.tool, c.arguments, reply.Outcome, reply.Text, c.want)
		}
	}
}

// testOtherForms sends what protojson reads, but never writes.
func (f fixture) testOtherForms(t *testing.T) {
	for _, arguments := range []string{
		`{"a_sint64":-5,"a_string":"x","chosen_int64":7,"by_int64":{"1":"2.5"}}`,
		`{"aInt32":"12","aUint32":1e2,"size":7,"statuses":[1,-1]}`,
		`{"aBytes":"-_8","blobs":["+/8","-_8="]}`,
		`{"aBool":null,"parent":null,"numbers":null,"wrappedBool":null,"value":null}`,
		`{"duration":"-0.5s","times":{"a":"2030-01-01T00:00:00.1-08:00"},"mask":""}`,
	} {
		want := dynamicpb.NewMessage(f.messages["Everything"])
		if err := protojson.Unmarshal([]byte(arguments), want); err != nil {
			t.Fatal(err)
		}
		f.checkRead(t, t, arguments, want)
	}
}

// testStrict checks that a strict package refuses what its schema does not list.
func testStrict(t *testing.T, server *rig.Server) {
	valid := rig.Validator(t, server.Tools(t)["put"].Get("inputSchema"))
	for _, arguments := range []string{
		`{"a_bool":true}`, `{"aSint64":5}`, `{"size":7}`, `{"aDouble":"NaN"}`, `{"aBytes":"-_8="}`, `{"aBytes":"+/8"}`,
		`{"mask":"a_b"}`, `{"mask":"a, b"}`, `{"parent":null}`, `{"duration":"+1s"}`, `{"duration":"1.s"}`, `{"extra":1}`,
	} {
		if reply := server.Call(t, "put", arguments); reply.Outcome != rig.ToolError || valid(jsontree.MustParse(arguments)) == nil {
			t.Errorf("%s is accepted, by the schema or by the decoder: %s", arguments, reply.Text)
		}
	}
	const clean = `{"aSint64":"5","size":"LARGE","aBytes":"+/8=","mask":"aB,c.d","duration":"-1.5s","value":null}`
	if reply := server.Call(t, "put", clean); reply.Outcome != rig.Success || valid(jsontree.MustParse(clean)) != nil {
		t.Errorf("%s is refused: %s", clean, reply.Text)
	}
}

// testBadResults has the handler return messages that protojson refuses to write.
func (f fixture) testBadResults(t *testing.T) {
	for _, c := range []struct{ message, text, path string }{
		{"Everything", `orders{placed_at{seconds:253402300800}}`, "$.orders[0].placedAt"},
		{"Everything", `duration{seconds:1 nanos:-1}`, "$.duration"},
		{"Everything", `duration{seconds:-9223372036854775808}`, "$.duration"},
		{"Everything", `mask{paths:"displayName"}`, "$.mask"},
		{"Everything", `mask{paths:"a_1"}`, "$.mask"},
		{"Everything", `value{}`, "$.value"},
		{"Everything", `value{number_value:nan}`, "$.value"},
		{"Everything", `any{type_url:"nowhere/no.Such"}`, "$.any"},
		{"Legacy", `label:"a"`, "$.id"},
	} {
		m := dynamicpb.NewMessage(f.messages[c.message])
		if err := (prototext.UnmarshalOptions{AllowPartial: true}).Unmarshal([]byte(c.text), m); err != nil {
			t.Fatal(err)
		}
		if _, err := protojson.Marshal(m); err == nil {
			t.Errorf("protojson writes %s", c.text)
		}
		if reply := f.write(t, m); reply.Outcome != rig.ToolError || !strings.Contains(reply.Text, c.path+": ") {
			t.Errorf("%s: got %s %s, want an error at %s", c.text, reply.Outcome, reply.Text, c.path)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	t.Parallel()
	source := func(key, signature string) string {
		return key + "\npackage tools\n\nimport \"example.com/user/open/pb\"\n\n// Does nothing.\n//\n//mcp:tool\nfunc " + signature + "\n"
	}
	const result = "Get() *pb.Order { return &pb.Order{OrderId: 7, Status: pb.Status_STATUS_OPEN} }"
	module := testenv.Module(t, map[string]string{
		"nokey/tools.go":    source("", result),
		"json/tools.go":     source("//mcp:package types=json", "Get() *pb.Transfer { return nil }"),
		"embedded/tools.go": source("//mcp:package types=natural", "Put(struct{ *pb.Order }) {}"),
		"argument/tools.go": source("", "Put(*pb.Order) {}"),
	})
	writeMessages(t, module, "open")
	const fix = "add //mcp:package types=natural above the package clause"
	diagnostics := rig.Generate(t, module, "./nokey", "./json").Sorted(module)
	if len(diagnostics) != 1 || diagnostics.HasErrors() || !strings.Contains(diagnostics.String(), fix) {
		t.Errorf("want one warning that names the key, got:\n%s", diagnostics)
	}
	const want = `{"order_id":7,"status":1,"Payment":null}`
	if reply := rig.Build(t, module, []string{"nokey"}).Start(t, "nokey", "exact").Call(t, "get", ""); reply.Text != want {
		t.Errorf("got %s, want %s", reply.Text, want)
	}
	if got := rig.Generate(t, module, "./embedded").String(); !strings.Contains(got, "embeds the protobuf message pb.Order") {
		t.Errorf("want an embedded message to be refused, got:\n%s", got)
	}
	refused := rig.Generate(t, module, "./argument").Sorted(module)
	if !refused.HasErrors() || strings.Count(refused.String(), fix) != len(refused) {
		t.Errorf("want only advice to add the key, got:\n%s", refused)
	}
}
