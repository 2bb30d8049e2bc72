package worker

import (
	"sync"

	"github.com/dop251/goja"
)

// prelude runs before each script. It turns two silent mistakes into errors: a
// promise in JSON, which would become {}, and a locale or an option that goja
// would ignore or misread because it has no Intl.
var prelude = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("prelude", `(function () {
	Promise.prototype.toJSON = () => {
		throw new TypeError("a promise has no JSON; await it, or use await Promise.all(list)");
	};
	const restrict = (type, name, advice, isSupported) => {
		const original = type.prototype[name];
		type.prototype[name] = function (...given) {
			if (!isSupported(...given)) {
				throw new TypeError(name + " does not support these locales or options, since scripts have no Intl; " + advice);
			}
			return original.apply(this, given);
		};
	};
	const noOptions = options => Object.keys(options ?? {}).length === 0;
	const neither = (locale, options) => locale === undefined && noOptions(options);
	restrict(Number, "toLocaleString", "use toFixed or String", neither);
	restrict(BigInt, "toLocaleString", "use String", neither);
	restrict(Array, "toLocaleString", "use join", neither);
	restrict(String, "localeCompare", "leave the options out", (other, locale, options) => noOptions(options));
	// goja writes dates in the US order, with the month first.
	const isUS = (locale, options) => /^(|en|en-US|default)$/i.test(locale ?? "") && noOptions(options);
	for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
		restrict(Date, name, "use toISOString, or getUTCHours and the like", isUS);
	}
})`, true)
})
