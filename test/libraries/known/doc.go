// Package known tests mcpgen on the types of real libraries: those in its table
// of known types, and others that it has never heard of. For every result type
// of google/go-github, which takes minutes:
//
//	go test ./test/libraries/known -v -run GitHub -long
package known
