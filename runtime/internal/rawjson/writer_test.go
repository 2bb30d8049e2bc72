package rawjson

import "testing"

func TestTheWriterClosesWhatIsOpen(t *testing.T) {
	var w Writer
	w.Object().Key("list").Array().String("ends in [")
	w.Object().End()
	w.Array().Int(1)
	w.End()
	w.End()
	w.OptionalString("absent", "")
	w.OptionalJSON("spaced", []byte("[ 1,\n\" \" ]"))
	w.MembersExcept(Value(`{"a\"":1,"b":2}`), "b")
	w.Key("open").Array().Object().Key("deep").Array().Bool(true)
	const want = `{"list":["ends in [",{},[1]],"spaced":[1," "],"a\"":1,"open":[{"deep":[true]}]}`
	for range 2 {
		if got := string(w.Close()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
