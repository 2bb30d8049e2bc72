package main

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/mcpgen/mcpgen/examples/orders/shippingpb"
)

// Shipping is the gRPC service shipping.v1.Shipping.
type Shipping struct {
	shippingpb.UnimplementedShippingServer
}

// Prices the delivery of a parcel.
//
//mcp:tool readonly name=quote_shipping
func (s *Shipping) Quote(_ context.Context, req *shippingpb.QuoteRequest) (*shippingpb.QuoteReply, error) {
	if req.GetDestination() == nil {
		return nil, status.Error(codes.InvalidArgument, "give a postcode or a locker")
	}
	cents, transit := 300+int64(req.GetWeightGrams())/10, 72*time.Hour
	if req.GetPostcode() != "" {
		cents += 200
	}
	if req.GetSpeed() == shippingpb.Speed_SPEED_EXPRESS {
		cents, transit = 2*cents, 24*time.Hour
	}
	return &shippingpb.QuoteReply{PriceCents: cents, TransitTime: durationpb.New(transit)}, nil
}
