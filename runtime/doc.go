// Package runtime serves the routers that mcpgen generates, over stdio and
// Streamable HTTP, in every revision of the Model Context Protocol from
// 2024-11-05 to 2026-07-28.
//
// Most programs need only [Main]. [Run] suits a program with flags of its own,
// and [NewServer] gives access to each transport. A handler passes its context
// to [RequestFrom], [Progress], [Log], [Elicit], [Sample] and [Roots].
package runtime
