// Package wire reads, writes and checks JSON for the code that mcpgen generates.
//
// A codec is a function that takes a [Decoder] or an [Encoder], and a pointer.
// It returns the [Value] that it read or wrote, so that checks can be chained:
//
//	wire.DecodeString(d, &v.Name).MinLength(1).MaxLength(80)
//
// Codecs return no errors. Each problem is recorded with its JSON path, and
// Err returns them together.
//
// Programs seldom need this package, but a tool added by hand may use it.
package wire
