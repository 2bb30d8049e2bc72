package wire_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/mcpgen/mcpgen/runtime/wire"
)

type wide struct{ hidden [100]int }

// decodeWide reads a struct whose JSON has far fewer fields than its Go type.
func decodeWide(d *wire.Decoder, v *wide) wire.Value {
	o := d.Object([]wire.Field{{Name: "n"}})
	for o.Next() {
		wire.DecodeInt(d, &v.hidden[0])
	}
	return o.Value()
}

func decodeWithDefault(d *wire.Decoder, v *string) wire.Value {
	o := d.Object(longDefault)
	for o.Next() {
		wire.DecodeString(d, v)
	}
	return o.Value()
}

var longDefault = []wire.Field{{Name: "text", Default: `"` + strings.Repeat("x", 500) + `"`}}

// decodeStored allocates as the first release's generated code does.
func decodeStored(d *wire.Decoder, v **[4]string) wire.Value {
	wire.New(v)
	o := d.Object(fourFields)
	for o.Next() {
		wire.DecodeString(d, &(*v)[0])
	}
	return o.Value()
}

var fourFields = []wire.Field{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}

func mapOf[T any](decode func(*wire.Decoder, *T) wire.Value) func(*wire.Decoder, *map[string]T) wire.Value {
	return func(d *wire.Decoder, v *map[string]T) wire.Value {
		return wire.DecodeMap(d, v, wire.DecodeString, decode)
	}
}

func keeping[T any](decode func(*wire.Decoder, *T) wire.Value) func(*wire.Decoder) any {
	return func(d *wire.Decoder) any {
		v := new(T)
		decode(d, v)
		return v
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The limit must refuse what takes clearly more memory, and accept what takes clearly less.
func TestTheMemoryLimitIsCloseToTheRealMemory(t *testing.T) {
	const items = 20_000
	pointer := func(d *wire.Decoder, v **wide) wire.Value { return decodeWide(d, wire.Alloc(d, v)) }
	for name, c := range map[string]struct {
		decode       func(*wire.Decoder) any
		around, item string
	}{
		"structs":         {keeping(listOf(decodeWide)), "[%s]", `{}`},
		"pointers":        {keeping(listOf(pointer)), "[%s]", `{}`},
		"stored pointers": {keeping(listOf(decodeStored)), "[%s]", `{}`},
		"defaults":        {keeping(listOf(decodeWithDefault)), "[%s]", `{}`},
		"integers":        {keeping(listOf(wire.DecodeInt[int64])), "[%s]", `0`},
		"short lists":     {keeping(listOf(listOf(decodeWide))), "[%s]", `[{}]`},
		"big integers":    {keeping(listOf(wire.DecodeBigInt)), "[%s]", `1e100`},
		"raw values":      {keeping(listOf(wire.DecodeRaw[json.RawMessage])), "[%s]", `[1,2,3,4,5,6,7,8]`},
		"a map":           {keeping(mapOf(wire.DecodeInt[int])), "{%s}", `"#":0`},
		"a map of wides":  {keeping(mapOf(decodeWide)), "{%s}", `"#":{}`},
		"objects in any":  {keeping(wire.DecodeAny[any]), "[%s]", `{"a":1}`},
		"empty objects":   {keeping(wire.DecodeAny[any]), "[%s]", `{}`},
		"arrays in any":   {keeping(wire.DecodeAny[any]), "[%s]", `[[]]`},
	} {
		parts := make([]string, items)
		for i := range parts {
			parts[i] = strings.ReplaceAll(c.item, "#", fmt.Sprint(i))
		}
		input := []byte(fmt.Sprintf(c.around, strings.Join(parts, ",")))
		var d wire.Decoder // with no limit yet
		d.Reset(input, 8)
		before := liveBytes()
		decoded := c.decode(&d)
		used := liveBytes() - before + len(input)
		runtime.KeepAlive(decoded)

		for limit, fits := range map[int]bool{used * 2 / 3: false, used * 2: true} {
			d.Reset(input, 8)
			c.decode(d.MaxBytes(limit))
			err := d.Err()
			if (err == nil) != fits || err != nil && !strings.Contains(err.Error(), fmt.Sprint("limit of ", limit, " bytes")) {
				t.Errorf("%s take %d bytes, and a limit of %d gives %v", name, used, limit, err)
			}
		}
	}
}

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestAListGrowsToAboutItsSize(t *testing.T) {
	repeated := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	for name, c := range map[string]struct {
		input string
		// times is how much memory may be allocated, as a multiple of what the list needs.
		times float64
	}{
		"all of the input":       {"[" + repeated(`{"n":1}`, 100) + "]", 1.5},
		"before other input":     {"[" + repeated(`{"n":1}`, 9) + "]" + strings.Repeat(" ", 1<<20), 4},
		"large elements first":   {"[" + repeated(`{"n":1`+strings.Repeat(" ", 1000)+"}", 8) + "," + repeated(`{}`, 292) + "]", 5},
		"small elements first":   {"[" + repeated(`{}`, 8) + "," + repeated(`{"n":1`+strings.Repeat(" ", 1000)+"}", 92) + "]", 8},
		"just before more input": {"[" + repeated(`{}`, 9) + "]" + strings.Repeat(" ", 350), 17},
	} {
		var d wire.Decoder
		var list []wide
		d.Reset([]byte(c.input), 8)
		allocated := allocatedBy(func() { wire.DecodeSlice(&d, &list, decodeWide) })
		needed := len(list) * int(unsafe.Sizeof(wide{}))
		if err := d.Err(); err != nil || len(list) != strings.Count(c.input, "{") || float64(allocated) > c.times*float64(needed) {
			t.Errorf("%s: %d elements need %d bytes, and took %d: %v", name, len(list), needed, allocated, err)
		}
	}
}

// For each row, the rest of the input looks like more of that row.
func TestTheRowsOfAMatrixTakeAboutTheirSize(t *testing.T) {
	const rows, columns = 12, 1000
	row := "[" + strings.Repeat("1,", columns-1) + "1]"
	input := []byte("[" + strings.Repeat(row+",", rows-1) + row + "]")
	needed := len(input) + rows*columns*8
	for _, limit := range []int{needed * 5 / 4, needed * 100} {
		var d wire.Decoder
		var matrix [][]int64
		d.Reset(input, 8)
		listOf(listOf(wire.DecodeInt[int64]))(d.MaxBytes(limit), &matrix)
		capacity := 0
		for _, row := range matrix {
			capacity += cap(row)
		}
		if err := d.Err(); err != nil || capacity > 3*rows*columns {
			t.Errorf("with a limit of %d, %d numbers have a capacity of %d: %v", limit, rows*columns, capacity, err)
		}
	}
}

func TestChecksAndLookaheadTakeLittleMemory(t *testing.T) {
	const size, depth = 1 << 20, 200
	repeated := func(item string) string { return "[" + strings.Repeat(item+",", size/len(item)) + item + "]" }
	brackets := repeated(strings.Repeat("[", depth) + strings.Repeat("]", depth))
	deep := strings.Repeat(`{"a":`, depth) + `"` + strings.Repeat("x", size) + `"` + strings.Repeat("}", depth)
	check := func(check wire.Check) func(*wire.Decoder) {
		return func(d *wire.Decoder) { check(wire.DecodeRaw(d, new([]byte))) }
	}
	for name, c := range map[string]struct {
		decode      func(*wire.Decoder)
		input, want string
	}{
		"many repeats":      {check(wire.Value.UniqueItems), repeated("0"), "items 0 and 1 are equal"},
		"deep repeats":      {check(wire.Value.UniqueItems), "[1," + deep + "," + deep + "]", "items 1 and 2 are equal"},
		"brackets in a set": {check(wire.Value.UniqueItems), "[" + brackets + ",1,1]", "items 1 and 2 are equal"},
		"a deep enum value": {check(func(v wire.Value) wire.Value { return v.Enum("{}") }), deep, "expected one of {}"},
		"brackets before a discriminator": {
			func(d *wire.Decoder) { d.Variant("kind", "a") }, `{"x":` + brackets + "}", "is required",
		},
		"past maxItems": {
			func(d *wire.Decoder) { wire.DecodeSliceUpTo(d, new([]wide), 10, decodeWide) },
			repeated("{}"), "at most 10 items, got 524289",
		},
	} {
		var d wire.Decoder
		d.Reset([]byte(c.input), 256)
		allocated := allocatedBy(func() { c.decode(&d) })
		if err := d.Err(); err == nil || !strings.Contains(err.Error(), c.want) || allocated > 4*len(c.input) {
			t.Errorf("%s: %d bytes of input allocated %d, and gave %v", name, len(c.input), allocated, err)
		}
	}
}

type tree []tree

func decodeTree(d *wire.Decoder, v *tree) wire.Value { return wire.DecodeSlice(d, v, decodeTree) }

// With \u escapes, JSON can be nested in strings many times without growing much.
func TestJSONInsideStringsCountsAgainstTheLimit(t *testing.T) {
	const limit = 4 << 20
	input := "[" + strings.Repeat(" ", limit/16) + "]"
	for range 50 {
		input = `["` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(input) + `"]`
	}
	var d wire.Decoder
	d.Reset([]byte(input), 256)
	allocated := allocatedBy(func() { decodeTree(d.MaxBytes(limit), new(tree)) })
	if err := d.Err(); err == nil || !strings.Contains(err.Error(), "bytes of memory") || allocated > 2*limit {
		t.Errorf("allocated %d bytes, and gave %v", allocated, err)
	}
}
