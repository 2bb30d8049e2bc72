package runtime

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// batchWidth is how many requests of a batch run at once. The size of a reply is
// known only once it has been built, so this is what limits a batch's memory.
const batchWidth = 16

// batch is the messages of a JSON-RPC batch that need a reply.
type batch []*operation

// readBatch reads and admits each message. It returns an error if the batch as a whole is invalid.
func readBatch(from *origin, raw rawjson.Value) (batch, *ProtocolError) {
	opts := &from.server.opts
	if err := checkSyntax(raw, opts.MaxDepth); err != nil {
		return nil, err
	}
	if from.session == nil || !from.session.revision().Has(protocol.Batches) {
		return nil, invalidRequest("only protocol version %s has batches; send each message by itself", protocol.Batches.Last())
	}
	var messages []rawjson.Value
	for item := range raw.Items() {
		if len(messages) == opts.MaxInFlight {
			return nil, invalidRequest("the batch has more than the limit of %d messages", opts.MaxInFlight)
		}
		messages = append(messages, item)
	}
	if len(messages) == 0 {
		return nil, invalidRequest("the batch is empty")
	}
	var b batch
	for _, item := range messages {
		op := readOperation(from, item)
		if r := &op.request; op.refusal == nil && (r.method.opensSession || r.claimsStateless()) {
			op.refusal = invalidRequest("this request cannot be part of a batch")
		}
		if op.admit() {
			b = append(b, op)
		}
	}
	return b, nil
}

func (b batch) isImmediate() bool {
	return !slices.ContainsFunc(b, func(op *operation) bool { return !op.isImmediate() })
}

// respond runs the requests, batchWidth at a time. It returns their replies as one
// array, or nil if all were cancelled. maxBytes limits the replies together.
func (b batch) respond(maxBytes int) []byte {
	replies := make([][]byte, len(b))
	var size atomic.Int64
	var wg sync.WaitGroup
	running := make(chan struct{}, batchWidth)
	for i, op := range b {
		running <- struct{}{}
		wg.Go(func() {
			defer func() { <-running }()
			op.respond(func(reply []byte, _ *ProtocolError) {
				n := int64(len(reply))
				if n > 0 && size.Add(n) > int64(maxBytes) {
					size.Add(-n)
					reply = errorReply(op.request.id, asProtocolError(replyTooLarge(maxBytes)))
				}
				replies[i] = bytes.Clone(reply)
			})
		})
	}
	wg.Wait()
	replies = slices.DeleteFunc(replies, func(reply []byte) bool { return reply == nil })
	if len(replies) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(replies, []byte(",")), []byte("]"))
}

func (b batch) release() {
	for _, op := range b {
		op.release()
	}
}
