//mcp:package types=natural client profiles=openai-strict
package tools

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/emptypb"
	_ "google.golang.org/protobuf/types/known/sourcecontextpb" // the content of an Any
	"google.golang.org/protobuf/types/known/timestamppb"

	"example.com/user/API/pb"
	"github.com/mcpgen/mcpgen/runtime"
)

// Binary holds a message in protobuf's own encoding, which does not depend on the code under test.
type Binary struct {
	Data []byte `json:"data"`
}

func pack(m proto.Message) (Binary, error) {
	data, err := proto.Marshal(m)
	return Binary{data}, err
}

func unpack[M proto.Message](b Binary, m M) (M, error) {
	return m, proto.UnmarshalOptions{AllowPartial: true}.Unmarshal(b.Data, m)
}

// Returns its arguments in binary.
//
//mcp:tool name=read_Everything
func ReadEverything(m *pb.Everything) (Binary, error) { return pack(m) }

// Returns the message that it is given in binary.
//
//mcp:tool name=write_Everything
func WriteEverything(b Binary) (*pb.Everything, error) { return unpack(b, new(pb.Everything)) }

// Returns its arguments in binary.
//
//mcp:tool name=read_Legacy
func ReadLegacy(m *pb.Legacy) (Binary, error) { return pack(m) }

// Returns the message that it is given in binary.
//
//mcp:tool name=write_Legacy
func WriteLegacy(b Binary) (*pb.Legacy, error) { return unpack(b, new(pb.Legacy)) }

// Returns its arguments in binary.
//
//mcp:tool name=read_Edition
func ReadEdition(m *pb.Edition) (Binary, error) { return pack(m) }

// Returns the message that it is given in binary.
//
//mcp:tool name=write_Edition
func WriteEdition(b Binary) (*pb.Edition, error) { return unpack(b, new(pb.Edition)) }

// Has the typed client send its arguments, and then read them back.
//
//mcp:tool
func ThroughClient(ctx context.Context, m *pb.Everything) (*pb.Everything, error) {
	client := NewMCPClient(local{})
	binary, err := client.ReadEverything(ctx, m)
	if err != nil {
		return nil, err
	}
	return client.WriteEverything(ctx, binary)
}

// Shop has the methods of a gRPC server.
type Shop struct{}

// Returns its argument.
//
//mcp:tool
func (*Shop) EchoOrder(_ context.Context, order *pb.Order) (*pb.Order, error) { return order, nil }

// Returns its argument.
//
//mcp:tool
func (*Shop) EchoReview(_ context.Context, review *pb.Review) (*pb.Review, error) { return review, nil }

// Returns nil.
//
//mcp:tool
func (*Shop) Ping(context.Context, *emptypb.Empty) (*emptypb.Empty, error) { return nil, nil }

// Returns a message that holds itself.
//
//mcp:tool
func Cycle() *pb.Everything {
	m := new(pb.Everything)
	r := m.ProtoReflect()
	r.Set(r.Descriptor().Fields().ByName("chosen_self"), protoreflect.ValueOfMessage(r))
	return m
}

// Takes protobuf types as plain parameters.
//
//mcp:tool
func Mixed(status pb.Status, since *timestamppb.Timestamp, count int64) (s pb.Status, t *timestamppb.Timestamp, n int64) {
	return status, since, count
}

// Returns a part of its arguments.
//
//mcp:tool readonly select=chosenString,orders.orderId,orders.card,orders.bankTransfer.iban fields budget=50
func View(m *pb.Everything) *pb.Everything { return m }
