// Package protobuf tests mcpgen on the output of protoc-gen-go, with package
// protojson as the reference. The tests compile the .proto files themselves,
// once for each Go API, so they need no protoc.
package protobuf
