// Package stdio reserves standard input and output for the protocol. Afterwards
// the rest of the program reads an empty stdin, and its stdout goes to stderr.
package stdio
