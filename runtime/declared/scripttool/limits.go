package scripttool

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	maxCallDepth   = 1000
	maxPattern     = 1 << 16
	sampleInterval = 10 * time.Millisecond
)

// guardSource puts a check before the built-in functions that allocate or
// recurse as far as an argument says, and which cannot be interrupted. It
// removes the binary types, which do too, and which JSON has no use for.
// A promise refuses to become JSON, where it would pass for an empty object.
const guardSource = `(function (reserve, checkNesting, checkPattern) {
	const guard = (owner, name, size) => {
		const original = owner[name];
		owner[name] = function (first) {
			reserve(size(this, first));
			return original.apply(this, arguments);
		};
	};
	const parse = JSON.parse;
	JSON.parse = (text, reviver) => {
		checkNesting(text = String(text));
		return parse(text, reviver);
	};
	const pattern = source => {
		if (typeof source === "string") checkPattern(source.length);
		return 0;
	};
	for (const name of ["match", "matchAll", "search"]) {
		guard(String.prototype, name, (_, source) => pattern(source));
	}
	const BuiltIn = RegExp;
	globalThis.RegExp = Object.setPrototypeOf(function (source, flags) {
		pattern(source);
		return Reflect.construct(BuiltIn, [source, flags], new.target ?? BuiltIn);
	}, BuiltIn);
	RegExp.prototype = BuiltIn.prototype;
	Promise.prototype.toJSON = () => {
		throw new TypeError("a promise has no JSON; await it, or use await Promise.all(list)");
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

// checkPattern keeps the compiler of regular expressions from overflowing the stack.
func (s *script) checkPattern(length int) {
	if length > maxPattern {
		s.abort("%d characters in a regular expression", maxPattern)
	}
}

// checkNesting keeps JSON.parse, which has no limit of its own, from
// overflowing the stack, which would end the process.
func (s *script) checkNesting(json string) {
	depth, quoted := 0, false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth > maxCallDepth {
				s.abort("%d levels of nesting in JSON.parse", maxCallDepth)
				return
			}
		}
	}
}

// memoryWatch notices a script holding too much. goja keeps no count of its
// own, so it goes by the process's heap, and blames the script only for what
// was allocated while it was computing.
type memoryWatch struct {
	limit, ceiling uint64

	mu sync.Mutex
	// excused is the count of allocations, less those since the start that the script is blamed for.
	excused uint64
	waiting bool
}

func watchMemory(limit int) *memoryWatch {
	return &memoryWatch{limit: uint64(limit), ceiling: readMetric(heapBytes) + uint64(limit), excused: readMetric(allocatedBytes)}
}

// wait stops the blame until the function that it returns is called.
func (w *memoryWatch) wait() (resume func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = true
	before := readMetric(allocatedBytes)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.waiting = false
		w.excused += readMetric(allocatedBytes) - before
	}
}

func (w *memoryWatch) exceeded() bool {
	w.mu.Lock()
	suspect := !w.waiting && readMetric(allocatedBytes)-w.excused > w.limit
	w.mu.Unlock()
	if !suspect || readMetric(heapBytes) <= w.ceiling {
		return false
	}
	runtime.GC() // garbage does not count
	return readMetric(heapBytes) > w.ceiling
}

const (
	heapBytes      = "/memory/classes/heap/objects:bytes"
	allocatedBytes = "/gc/heap/allocs:bytes"
)

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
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
