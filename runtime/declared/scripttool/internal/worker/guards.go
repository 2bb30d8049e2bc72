package worker

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
)

const maxPatternLength = 1 << 16

// guards keeps a large argument from ending the server, when a script runs inside it.
// A worker needs none of this, because it can be killed and may crash.
type guards struct {
	maxBytes int
	// stop ends the script in a way that it cannot catch.
	stop func(cause error)
}

// guardProgram puts a check before the built-in functions that allocate or recurse as far as an argument says.
var guardProgram = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("guards", `(function (reserve, checkNesting, checkPatternLength) {
	const guard = (owner, name, check) => {
		const original = owner[name];
		owner[name] = function (first) {
			check(first, this);
			return original.apply(this, arguments);
		};
	};
	const guardConstructor = (name, check) => {
		const original = globalThis[name];
		globalThis[name] = Object.setPrototypeOf(function (first) {
			check(first);
			return Reflect.construct(original, arguments, new.target ?? original);
		}, original);
		globalThis[name].prototype = original.prototype;
	};

	const parse = JSON.parse;
	JSON.parse = (text, reviver) => {
		checkNesting(text = String(text));
		return parse(text, reviver);
	};

	const checkPattern = source => typeof source === "string" && checkPatternLength(source.length);
	guardConstructor("RegExp", checkPattern);
	for (const name of ["match", "matchAll", "search"]) guard(String.prototype, name, checkPattern);

	for (const name of Object.getOwnPropertyNames(globalThis)) {
		if (name === "ArrayBuffer" || name !== "Array" && name.endsWith("Array")) {
			const size = globalThis[name].BYTES_PER_ELEMENT ?? 1;
			guardConstructor(name, source => reserve((source?.length ?? source) * size));
		}
	}
	const slot = 16;
	guard(String.prototype, "repeat", (count, text) => reserve(String(text).length * count));
	for (const name of ["padStart", "padEnd"]) guard(String.prototype, name, length => reserve(+length));
	guard(Array, "from", list => reserve(list?.length * slot));
	guard(Array.prototype, "join", (separator, list) => reserve(list.length * (String(separator ?? ",").length + 1)));
	for (const name of ["fill", "keys", "values", "entries", Symbol.iterator]) {
		guard(Array.prototype, name, (_, list) => reserve(list.length * slot));
	}
})`, true)
})

func (g *guards) install(s *script) error {
	_, err := s.invoke(guardProgram(), s.vm.ToValue(g.reserve), s.vm.ToValue(g.checkNesting), s.vm.ToValue(g.checkPatternLength))
	return err
}

func (g *guards) reserve(bytes float64) {
	if bytes > float64(g.maxBytes) {
		g.stop(TooMuchMemory(g.maxBytes))
	}
}

// checkPatternLength keeps the compiler of regular expressions from overflowing the Go stack.
func (g *guards) checkPatternLength(length int) {
	if length > maxPatternLength {
		g.stop(fmt.Errorf("the script was stopped at its limit of %d characters in a regular expression", maxPatternLength))
	}
}

// checkNesting keeps JSON.parse, which has no limit of its own, from overflowing the Go stack.
func (g *guards) checkNesting(json string) {
	depth, quoted := 0, false
	for i := 0; i < len(json) && depth <= maxCallDepth; i++ {
		switch c := json[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			depth++
		}
	}
	if depth > maxCallDepth {
		g.stop(fmt.Errorf("the script was stopped at its limit of %d levels of nesting in JSON.parse", maxCallDepth))
	}
}

var regexpTimeoutMu sync.Mutex

// LimitRegexps ends a backtracking match that has outlived its script inside the server. It must be
// called before [Compile]. goja offers no way to do that, except for the default of the library that it uses.
// A match that times out throws, which a script could catch, so the limit is only ever raised.
func LimitRegexps(scriptTimeout time.Duration) {
	regexpTimeoutMu.Lock()
	defer regexpTimeoutMu.Unlock()
	limit := max(scriptTimeout, scriptTimeout+time.Second) // even if that overflows
	if current := regexp2.DefaultMatchTimeout; current == math.MaxInt64 || current < limit {
		regexp2.DefaultMatchTimeout = limit
	}
}
