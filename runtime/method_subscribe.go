package runtime

import (
	"context"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/changes"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// maxListenBytes limits a subscriptions/listen request, which stays in memory as long as its stream is open.
const maxListenBytes = 2 * changes.MaxURIBytes

// listen answers subscriptions/listen. It returns when the stream is over.
func listen(r *Request, w *reply) error {
	if len(r.raw) > maxListenBytes {
		return invalidParams("a subscriptions/listen request may have at most %d bytes", maxListenBytes)
	}
	wanted := r.param("notifications")
	if !wanted.IsObject() {
		return invalidParams("notifications must be an object")
	}
	if wanted.Get("taskIds").IsSet() && hasTasks(r.server.catalog.Load()) && !declaresTasks(r) {
		return missingTasksExtension("the request listens for tasks")
	}
	c, subscriber := r.server.catalog.Load(), changes.NewSubscriber()
	ack := newNotification("notifications/subscriptions/acknowledged")
	ack.Key("notifications").Object()
	for kind := KindTool; kind < kindCount; kind++ {
		topic := listTopic(kind)
		if key := topic.List + "ListChanged"; c.declares[kind] && wanted.Get(key).IsTrue() {
			subscriber.Follow(topic)
			ack.Key(key).Bool(true)
		}
	}
	if uris := wanted.Get("resourceSubscriptions"); hasResources(c) && uris.IsSet() {
		followed, err := followResources(r, subscriber, uris)
		if err != nil {
			return err
		}
		ack.Key("resourceSubscriptions").Strings(followed)
	}
	ack.End()
	w.meta = subscriptionMeta(r.id)
	ack.OptionalJSON("_meta", w.meta)
	remove := r.server.changes.Add(subscriber)
	defer remove()
	send := func(message []byte) error { return r.outbox.send(&r.ctx, message) }
	if err := send(ack.Close()); err != nil {
		return err
	}
	return forwardChanges(&r.ctx, r.origin, subscriber, w.meta, send)
}

// followResources follows the URIs that the request can see, and returns them.
func followResources(r *Request, subscriber *changes.Subscriber, uris rawjson.Value) ([]string, error) {
	if !uris.IsArray() || len(uris) > changes.MaxURIBytes {
		return nil, invalidParams("resourceSubscriptions must be a list of at most %d bytes", changes.MaxURIBytes)
	}
	var followed []string
	for item := range uris.Items() {
		uri, err := checkURI(item)
		if err != nil {
			return nil, err
		}
		e, _ := r.findResource(uri)
		if e != nil && subscriber.Follow(changes.Topic{URI: uri}) {
			followed = append(followed, uri)
		}
	}
	return followed, nil
}

func subscribe(r *Request, _ *reply) error {
	uri, err := checkURI(r.uri)
	if err != nil {
		return err
	}
	if e, _ := r.findResource(uri); e == nil {
		return resourceNotFound(uri, r.revision)
	}
	if !r.session.subscriber.Follow(changes.Topic{URI: uri}) {
		return invalidParams("the subscribed URIs pass the limit of %d bytes", changes.MaxURIBytes)
	}
	return nil
}

func unsubscribe(r *Request, _ *reply) error {
	uri, err := checkURI(r.uri)
	if err != nil {
		return err
	}
	r.session.subscriber.Unfollow(changes.Topic{URI: uri})
	return nil
}

func listTopic(kind Kind) changes.Topic { return changes.Topic{List: kind.String() + "s"} }

// forwardChanges sends a notification for each change. meta goes into each, if it
// is not nil. It returns nil when ctx ends, the client leaves or the server
// drains, and an error when the caller's token expires or sending fails.
func forwardChanges(ctx context.Context, to *origin, s *changes.Subscriber, meta rawjson.Value, send func([]byte) error) error {
	var expiry <-chan time.Time
	if to.caller != nil && !to.caller.Expiry.IsZero() {
		expiry = time.After(time.Until(to.caller.Expiry))
	}
	for {
		select {
		case <-s.Ready():
			for _, topic := range s.Take() {
				if err := send(changeNotification(topic, meta)); err != nil {
					return err
				}
			}
			continue
		case <-expiry:
			// A result would tell the client that the subscription is over for good.
			return refuse(http.StatusUnauthorized, CodeDenied, "the bearer token has expired; listen again with a new one")
		case <-ctx.Done():
		case <-to.transport.gone():
		case <-to.transport.draining():
		}
		return nil
	}
}

func changeNotification(topic changes.Topic, meta rawjson.Value) []byte {
	var w *rawjson.Writer
	if topic.List != "" {
		w = newNotification("notifications/" + topic.List + "/list_changed")
	} else {
		w = newNotification("notifications/resources/updated")
		w.Key("uri").String(topic.URI)
	}
	w.OptionalJSON("_meta", meta)
	return w.Close()
}

// subscriptionMeta returns the _meta that ties a message to the listen request with this id.
func subscriptionMeta(id rawjson.Value) rawjson.Value {
	var w rawjson.Writer
	w.Object().Key(protocol.MetaSubscription).Raw(id)
	return w.Close()
}
