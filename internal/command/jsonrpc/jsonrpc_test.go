package jsonrpc_test

import (
	"testing"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
)

func TestMessagesKeepTheirMeaning(t *testing.T) {
	const refused = ""
	for members, want := range map[string]string{
		`"id":9007199254740993,"method":"m","params":{"a":"<"}`: `"id":9007199254740993,"method":"m","params":{"a":"<"}`,
		`"result":null,"id":"\u0061"`:                           `"id":"a","result":null`,
		`"id":"1","error":{"code":1,"message":"m","data":[]}`:   `"id":"1","error":{"code":1,"message":"m","data":[]}`,
		`"id":null,"method":"m"`:                                `"method":"m"`,
		`"id":null,"result":{}`:                                 refused,
		`"id":[],"result":{}`:                                   refused,
		`"id":1,"method":2`:                                     refused,
	} {
		message, err := jsonrpc.DecodeMessage([]byte(`{"jsonrpc":"2.0",` + members + `}`))
		if (err != nil) != (want == refused) {
			t.Errorf("%s: got the error %v", members, err)
		}
		if err != nil {
			continue
		}
		if line, err := jsonrpc.EncodeMessage(message); err != nil || string(line) != `{"jsonrpc":"2.0",`+want+`}` {
			t.Errorf("%s became %s; error: %v", members, line, err)
		}
	}
}
