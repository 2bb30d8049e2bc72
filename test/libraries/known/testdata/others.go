//mcp:type github.com/Masterminds/semver/v3.Version encode=String decode=semver.NewVersion
//mcp:type go.mongodb.org/mongo-driver/v2/bson.ObjectID encode=Hex decode=bson.ObjectIDFromHex pattern=^[0-9a-f]{24}$
//mcp:type github.com/oapi-codegen/nullable.Nullable encode=fromNullable decode=toNullable
package tools

import (
	"github.com/Masterminds/semver/v3"
	"github.com/oapi-codegen/nullable"
	"github.com/oklog/ulid/v2"
	"github.com/slack-go/slack"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mcpgen/mcpgen/runtime"
)

func fromNullable[T any](n nullable.Nullable[T]) runtime.Nullable[T] {
	return runtime.Nullable[T]{Value: n[true], Present: n.IsSpecified(), Null: n.IsNull()}
}

func toNullable[T any](n runtime.Nullable[T]) nullable.Nullable[T] {
	if n.Null {
		return nullable.NewNullNullable[T]()
	}
	return nullable.NewNullableWithValue(n.Value)
}

type Box[T any] struct {
	V T `json:"v,omitempty"`
}

// Returns its argument.
//
//mcp:tool
func Version(b Box[*semver.Version]) Box[*semver.Version] { return b }

// Returns its argument.
//
//mcp:tool
func ULID(b Box[ulid.ULID]) Box[ulid.ULID] { return b }

// Returns its argument.
//
//mcp:tool
func ObjectID(b Box[bson.ObjectID]) Box[bson.ObjectID] { return b }

// Returns its argument.
//
//mcp:tool
func Patch(b Box[nullable.Nullable[string]]) Box[nullable.Nullable[string]] { return b }

// Returns a channel.
//
//mcp:tool
func Channel() (c slack.Channel) {
	c.Name = "general"
	return c
}

// Returns a message.
//
//mcp:tool
func Message() slack.Message { return slack.NewBlockMessage(slack.NewDividerBlock()) }
