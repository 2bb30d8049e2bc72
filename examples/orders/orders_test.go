package main

import (
	"encoding/json"
	"net"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/mcpgen/mcpgen/examples/orders/shippingpb"
	"github.com/mcpgen/mcpgen/examples/orders/store"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func newClient(t *testing.T) *mcptest.Client {
	db, err := store.OpenInMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return mcptest.New(t, MCPRouterForOrders(&service{queries: store.New(db), pageSize: 2}), new(Shipping).MCPRouter())
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %s in %s", part, text)
		}
	}
}

const threePens = `{"customer":"buyer@example.com","lines":[{"sku":"PEN1","quantity":3,"price":"0.10"}]}`

func TestAnOrderIsPlacedAndCancelled(t *testing.T) {
	client := newClient(t)
	placed := client.Call("place_order", threePens)
	wantText(t, placed.Text, `"total":"0.3"`, `"note":null`, `"cancelled_at":null`)

	var order struct{ ID string }
	placed.Decode(&order)
	if result := client.Call("cancel_order", map[string]string{"id": order.ID, "reason": "wrong colour"}); result.IsError {
		t.Fatal(result.Text)
	}
	byID := map[string]string{"id": order.ID}
	wantText(t, client.Call("get_order", byID).Text, `"cancel_reason":"wrong colour"`, `"cancelled_at":"2`)
	wantText(t, client.Call("cancel_order", byID).Text, "there is no open order")
}

func TestValidatorTagsAreEnforced(t *testing.T) {
	result := newClient(t).Call("place_order", `{"customer":"nobody","lines":[{"sku":"PEN1","quantity":-5,"price":"1"}]}`)
	wantText(t, result.Text, "$.customer: expected a valid email", "$.lines[0].quantity: expected at least 1")
}

func TestOrdersComeAPageAtATime(t *testing.T) {
	client := newClient(t)
	for range 3 {
		client.Call("place_order", threePens)
	}
	var page struct {
		Orders []json.RawMessage
		Next   *int64
	}
	client.Call("list_orders", `{"customer":"buyer@example.com"}`).Decode(&page)
	if len(page.Orders) != 2 || page.Next == nil || *page.Next != 2 {
		t.Fatalf("the first page is %+v", page)
	}
	page.Next = nil
	client.Call("list_orders", `{"customer":"buyer@example.com","after":2}`).Decode(&page)
	if len(page.Orders) != 1 || page.Next != nil {
		t.Errorf("the last page is %+v", page)
	}
}

func TestTheToolAnswersAsGRPCDoes(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	shippingpb.RegisterShippingServer(server, &Shipping{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	request := &shippingpb.QuoteRequest{
		WeightGrams: 500,
		Speed:       shippingpb.Speed_SPEED_EXPRESS,
		Destination: &shippingpb.QuoteRequest_LockerId{LockerId: "L7"},
	}
	want, err := shippingpb.NewShippingClient(conn).Quote(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	result := newClient(t).Call("quote_shipping", protojson.Format(request))
	got := &shippingpb.QuoteReply{}
	if err := protojson.Unmarshal([]byte(result.Text), got); err != nil || !proto.Equal(got, want) {
		t.Errorf("the tool gave %s (%v), and gRPC gave %v", result.Text, err, want)
	}
}
