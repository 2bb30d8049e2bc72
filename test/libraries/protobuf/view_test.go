package protobuf

import "testing"

// testView calls a tool with select=, fields and budget=, whose arguments and result are both messages.
func (f fixture) testView(t *testing.T) {
	const message = `"chosenString":"a","aBool":true,"orders":[{"orderId":"1","bankTransfer":{"iban":"x"},"done":true},{"card":"4"}]`
	for more, want := range map[string]string{
		``: `{"orders":[{"orderId":"1","bankTransfer":{"iban":"x"}}],"chosenString":"a",` +
			`"result_truncated":{"returned":1,"total":2,"next_offset":1}}`,
		`,"result_offset":1,"fields":["orders.card"]`: `{"orders":[{"card":"4"}]}`,
	} {
		if reply := f.Call(t, "view", "{"+message+more+"}"); reply.Text != want {
			t.Errorf("got  %s\nwant %s", reply.Text, want)
		}
	}
}
