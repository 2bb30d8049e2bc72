// Package runtime serves the routers that mcpgen generates, over stdio and
// Streamable HTTP, in every revision of the Model Context Protocol from
// 2024-11-05 to 2026-07-28.
//
// Most programs need only [Main]. [Run] suits a program with flags of its own,
// and [NewServer] gives the parts. Through its context, a handler reaches
// [RequestFrom], [Progress], [Log], [Elicit], [Sample] and [Roots].
package runtime
