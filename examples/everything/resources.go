package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime"
)

// Key picks a record.
type Key struct {
	// The record's id.
	ID string `json:"id"`
}

// Record is the content of a resource.
type Record struct {
	ID           string `json:"id"`
	TemplateTest bool   `json:"templateTest"`
	Data         string `json:"data"`
}

// ReadRecord returns the record with an id.
//
//mcp:resource uri=test://template/{id}/data
func ReadRecord(key Key) Record {
	return Record{ID: key.ID, TemplateTest: true, Data: "Data for ID: " + key.ID}
}

var touches atomic.Int64

// WatchedResource is a count that clients can subscribe to.
//
//mcp:resource uri=test://watched-resource mime=text/plain
func WatchedResource() string { return fmt.Sprintf("Touched %d times.", touches.Load()) }

// TouchResource changes the watched resource, and tells its subscribers.
//
//mcp:tool
func TouchResource(ctx context.Context) error {
	touches.Add(1)
	runtime.RequestFrom(ctx).Server().ResourceUpdated("test://watched-resource")
	return nil
}
