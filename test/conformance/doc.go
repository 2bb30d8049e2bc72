// Package conformance runs the official conformance suite against
// examples/everything. Its test needs Node, and the build tag external.
package conformance
