// Package results measures what select= saves on the types of go-github.
package results
