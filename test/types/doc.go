// Package types checks, over random Go types, that the schema, the decoder and
// the encoder agree. For other and more types than the usual ones:
//
//	go test ./test/types -v -seed 7 -types 1000 -clients 1000
package types
