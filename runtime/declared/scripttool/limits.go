package scripttool

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const maxCallDepth = 1000

// guardSource puts a check before the built-in functions that allocate by a
// number, which an argument could supply, and which cannot be interrupted. It
// removes the binary types, which do too, and which JSON has no use for.
const guardSource = `(function (reserve) {
	const guard = (owner, name, size) => {
		const original = owner[name];
		owner[name] = function (first) {
			reserve(size(this, first));
			return original.apply(this, arguments);
		};
	};
	const slot = 16;
	guard(String.prototype, "repeat", (text, count) => String(text).length * count);
	guard(String.prototype, "padStart", (_, length) => +length);
	guard(String.prototype, "padEnd", (_, length) => +length);
	for (const name of ["fill", "keys", "values", "entries", Symbol.iterator]) {
		guard(Array.prototype, name, list => list.length * slot);
	}
	guard(Array.prototype, "join", (list, separator) => list.length * (String(separator ?? ",").length + 1));
	guard(Array, "from", (_, list) => list?.length * slot);
	for (const name of ["Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32",
		"Float16", "Float32", "Float64", "BigInt64", "BigUint64"]) {
		delete globalThis[name + "Array"];
	}
	delete globalThis.ArrayBuffer;
	delete globalThis.DataView;
})`

func (s *script) reserve(bytes float64) {
	if bytes > float64(s.opts.MaxScriptBytes) {
		s.outOfMemory()
	}
}

// memoryWatch notices the heap growing. goja keeps no count of its own, so
// this is the heap of the whole process.
type memoryWatch struct {
	ticks   *time.Ticker
	ceiling uint64
}

func watchMemory(limit int) *memoryWatch {
	return &memoryWatch{ticks: time.NewTicker(10 * time.Millisecond), ceiling: heapBytes() + uint64(limit)}
}

func (w *memoryWatch) exceeded() bool {
	if heapBytes() <= w.ceiling {
		return false
	}
	runtime.GC() // garbage does not count
	return heapBytes() > w.ceiling
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

var regexpLimit sync.Mutex

// limitRegexps ends a backtracking match that has outlived its script. goja
// offers no way to, but for the default of the library that it uses. A match
// that times out throws, which a script could catch, so the limit is only ever
// raised, and outlasts every script's own.
func limitRegexps(scriptTimeout time.Duration) {
	regexpLimit.Lock()
	defer regexpLimit.Unlock()
	limit := max(scriptTimeout, scriptTimeout+time.Second) // even if that overflows
	if current := regexp2.DefaultMatchTimeout; current == math.MaxInt64 || current < limit {
		regexp2.DefaultMatchTimeout = limit
	}
}
