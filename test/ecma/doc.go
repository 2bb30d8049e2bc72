// Package ecma compares the server's patterns and formats with Node's and Ajv's.
// Its tests need the build tag external.
package ecma
