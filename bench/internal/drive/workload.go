package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/bench/internal/work"
)

const revision = "2026-07-28"

// Workload is a request that is sent again and again.
type Workload struct {
	method, tool string
	// tail is the message after its id.
	tail []byte
	// want is the tool's expected result.
	want any
	// bad are calls that each break one constraint.
	bad []Workload
}

// Small has three scalars in and out.
func Small() Workload {
	good := work.QuoteArgs{SKU: "SKU-000042", Quantity: 3, Express: true}
	return call("quote", work.Quote, good, work.QuoteArgs{SKU: good.SKU, Quantity: 1001}, work.QuoteArgs{Quantity: 1})
}

// Nested has 100 objects of five fields in, and as many out.
func Nested() Workload {
	lines := make([]work.Line, 100)
	for i := range lines {
		kind := []string{"goods", "service", "licence"}[i%3]
		lines[i] = work.Line{
			SKU: fmt.Sprintf("SKU-%06d", i*37), Kind: kind, Quantity: 1 + i%12,
			UnitPrice: float64(199+i*135) / 100, Taxed: i%2 == 0,
		}
	}
	badKind, badPrice := slices.Clone(lines), slices.Clone(lines)
	badKind[99].Kind, badPrice[99].UnitPrice = "gift", -1
	return call("invoice", work.Invoice, work.InvoiceArgs{Lines: lines},
		work.InvoiceArgs{Lines: badKind}, work.InvoiceArgs{Lines: badPrice})
}

// List lists the tools.
func List() Workload { return request("tools/list", "", "") }

func call[A, R any](tool string, run func(context.Context, A) (R, error), good A, bad ...A) Workload {
	with := func(args A) Workload {
		return request("tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s,`, tool, must(json.Marshal(args))))
	}
	w := with(good)
	w.want = must(parse(must(json.Marshal(must(run(context.Background(), good))))))
	for _, args := range bad {
		w.bad = append(w.bad, with(args))
	}
	return w
}

// must panics on an error. It is only used on the fixed values of the workloads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text []byte) (value any, err error) {
	err = json.Unmarshal(text, &value)
	return value, err
}

func request(method, tool, params string) Workload {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + revision + `",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1.0.0"},` +
		`"io.modelcontextprotocol/clientCapabilities":{}}`
	tail := fmt.Appendf(nil, `,"method":%q,"params":{%s%s}}`, method, params, meta)
	return Workload{method: method, tool: tool, tail: tail}
}

// Tool returns the name of the tool that the workload calls.
func (w Workload) Tool() string { return w.tool }

// Result returns a right result of the call, as JSON.
func (w Workload) Result() string {
	structured := must(json.Marshal(w.want))
	return fmt.Sprintf(`{"resultType":"complete","structuredContent":%s,"content":[{"type":"text","text":%s}]}`,
		structured, must(json.Marshal(string(structured))))
}

func (w Workload) appendMessage(dst []byte, id int) []byte {
	dst = strconv.AppendInt(append(dst, `{"jsonrpc":"2.0","id":`...), int64(id), 10)
	return append(dst, w.tail...)
}

type reply struct {
	Result struct {
		ResultType        string
		IsError           bool
		Content           []struct{ Type, Text string }
		StructuredContent any
		Tools             []struct {
			Name, Description         string
			InputSchema, OutputSchema outline
		}
	}
	Error *struct{ Code int }
}

// outline is the part of a schema that all libraries infer in the same way.
type outline struct {
	Properties map[string]struct{ Description string }
	Required   []string
}

// answer checks a reply, and returns it in a normalized form,
// so that different servers' replies can be compared.
func (w Workload) answer(text []byte) (string, error) {
	var r reply
	if err := json.Unmarshal(text, &r); err != nil {
		return "", err
	}
	result := r.Result
	if r.Error != nil || result.IsError || result.ResultType != "complete" {
		return "", fmt.Errorf("no result of revision %s: %.500s", revision, text)
	}
	if w.tool == "" {
		tools := map[string]string{}
		for _, tool := range result.Tools {
			slices.Sort(tool.InputSchema.Required)
			slices.Sort(tool.OutputSchema.Required)
			tools[tool.Name] = fmt.Sprintln(tool)
		}
		return fmt.Sprint(len(tools), " tools\n", slices.Sorted(maps.Values(tools))), nil
	}
	if len(result.Content) != 1 || result.Content[0].Type != "text" {
		return "", fmt.Errorf("not one text block: %.500s", text)
	}
	asText, err := parse([]byte(result.Content[0].Text))
	if err != nil || !reflect.DeepEqual(asText, w.want) || !reflect.DeepEqual(result.StructuredContent, w.want) {
		return "", fmt.Errorf("a wrong result: %.500s", text)
	}
	return fmt.Sprint(asText), nil
}

var errAccepted = errors.New("a call that breaks the schema was accepted")

func checkRefused(text []byte) error {
	const invalidParams = -32602
	var r reply
	if err := json.Unmarshal(text, &r); err != nil {
		return err
	}
	if r.Result.IsError || r.Error != nil && r.Error.Code == invalidParams {
		return nil
	}
	return fmt.Errorf("%w: %.300s", errAccepted, text)
}
