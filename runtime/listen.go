package runtime

import (
	"context"
	"slices"
	"sync"
	"time"
)

// topic is something that changes: a list, or else the resource at a URI.
type topic struct {
	list Kind
	uri  string
}

const (
	// maxSubscriptionBytes limits the URIs that one listener follows, together.
	maxSubscriptionBytes = 64 << 10
	// maxListenBytes limits a request that stays in memory for as long as its stream.
	maxListenBytes = 2 * maxSubscriptionBytes
	// keepAliveInterval keeps proxies from closing a quiet stream.
	keepAliveInterval = 25 * time.Second
)

// listener is one client's interest in changes. Those that it has not yet been
// sent are merged, so a stalled client holds up no one and costs no more memory.
type listener struct {
	mu sync.Mutex
	// topics holds what is followed, with true for what has changed.
	topics  map[topic]bool
	changed []topic
	bytes   int
	wake    chan struct{}
}

func newListener() *listener {
	return &listener{topics: map[topic]bool{}, wake: make(chan struct{}, 1)}
}

func (l *listener) followList(kind Kind) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.topics[topic{list: kind}]; !ok {
		l.topics[topic{list: kind}] = false
	}
}

func (l *listener) follow(uri string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.topics[topic{uri: uri}]; ok {
		return nil
	}
	if l.bytes+len(uri) > maxSubscriptionBytes {
		return invalidParams("the subscribed URIs pass the limit of %d bytes", maxSubscriptionBytes)
	}
	l.bytes += len(uri)
	l.topics[topic{uri: uri}] = false
	return nil
}

func (l *listener) unfollow(uri string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.topics[topic{uri: uri}]; ok {
		l.bytes -= len(uri)
		delete(l.topics, topic{uri: uri})
		l.changed = slices.DeleteFunc(l.changed, func(t topic) bool { return t == topic{uri: uri} })
	}
}

func (l *listener) note(t topic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if changed, followed := l.topics[t]; followed && !changed {
		l.topics[t] = true
		l.changed = append(l.changed, t)
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
}

func (l *listener) takeChanges() []topic {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes := l.changed
	l.changed = nil
	for _, t := range changes {
		l.topics[t] = false
	}
	return changes
}

// listeners are those that a server tells of changes.
type listeners struct {
	mu sync.Mutex
	// all counts the streams of each listener: a session's old and new ones overlap.
	all map[*listener]int
}

func (ls *listeners) add(l *listener) (remove func()) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.all == nil {
		ls.all = map[*listener]int{}
	}
	ls.all[l]++
	return func() {
		ls.mu.Lock()
		defer ls.mu.Unlock()
		if ls.all[l]--; ls.all[l] == 0 {
			delete(ls.all, l)
		}
	}
}

func (ls *listeners) publish(t topic) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for l := range ls.all {
		l.note(t)
	}
}

// forward sends l's changes until ctx ends, the client goes, its token expires
// or the server drains. subscription is the id of the listen request, if there is one.
func (o *origin) forward(ctx context.Context, l *listener, subscription rawJSON, send func([]byte) error) {
	var keepAlive, expiry <-chan time.Time
	if o.http != nil {
		keepAlive = time.Tick(keepAliveInterval)
	}
	if o.caller != nil && !o.caller.Expiry.IsZero() {
		expiry = time.After(time.Until(o.caller.Expiry))
	}
	for {
		select {
		case <-l.wake:
			for _, t := range l.takeChanges() {
				if send(t.notification(subscription)) != nil {
					return
				}
			}
			continue
		case <-keepAlive:
			if send(nil) == nil {
				continue
			}
		case <-ctx.Done():
		case <-o.link.gone():
		case <-o.draining:
		case <-expiry:
		}
		return
	}
}

func (t topic) notification(subscription rawJSON) []byte {
	var note []byte
	if t.list != 0 {
		note = openNotification("notifications/" + t.list.String() + "s/list_changed")
	} else {
		note = appendText(openNotification("notifications/resources/updated"), "uri", t.uri)
	}
	return append(appendJSON(note, "_meta", subscriptionMeta(subscription)), "}}"...)
}

func subscriptionMeta(id rawJSON) rawJSON {
	if id == nil {
		return nil
	}
	return append(appendJSON([]byte{'{'}, metaSubscription, id), '}')
}

// listen answers subscriptions/listen, once the stream is over.
func (r *Request) listen(dst []byte) ([]byte, error) {
	if len(r.raw) > maxListenBytes {
		return nil, invalidParams("a subscriptions/listen request may have at most %d bytes", maxListenBytes)
	}
	wanted := r.param("notifications")
	if !wanted.isObject() {
		return nil, invalidParams("notifications must be an object")
	}
	offers := r.server.catalog.Load().offers
	l := newListener()
	ack := openObject(openNotification("notifications/subscriptions/acknowledged"), "notifications")
	for kind := KindTool; kind < kindCount; kind++ {
		if key := kind.String() + "sListChanged"; offers[kind] && wanted.get(key).isTrue() {
			l.followList(kind)
			ack = append(appendKey(ack, key), "true"...)
		}
	}
	if uris := wanted.get("resourceSubscriptions"); offers[KindResource] && uris.isSet() {
		followed, err := r.followAll(l, uris)
		if err != nil {
			return nil, err
		}
		ack = appendList(ack, "resourceSubscriptions", followed)
	}
	meta := subscriptionMeta(r.id)
	defer r.server.listeners.add(l)()
	if err := r.send(append(appendJSON(append(ack, '}'), "_meta", meta), "}}"...)); err != nil {
		return nil, err
	}
	r.forward(&r.ctx, l, r.id, r.send)
	return r.closeResult(r.openResult(dst), meta), nil
}

// followAll follows those of the URIs that r can see, and returns them.
func (r *Request) followAll(l *listener, uris rawJSON) ([]string, error) {
	if !uris.isArray() || len(uris) > maxSubscriptionBytes {
		return nil, invalidParams("resourceSubscriptions must be a list of at most %d bytes", maxSubscriptionBytes)
	}
	var followed []string
	for item := range uris.items() {
		uri, err := checkURI(item)
		if err != nil {
			return nil, err
		}
		if e, _ := r.findResource(uri); e != nil && l.follow(uri) == nil {
			followed = append(followed, uri)
		}
	}
	return followed, nil
}

// subscribe answers resources/subscribe and resources/unsubscribe.
func (r *Request) subscribe() error {
	uri, err := checkURI(r.uri)
	if err != nil {
		return err
	}
	if r.method == methodUnsubscribe {
		r.session.listener.unfollow(uri)
		return nil
	}
	if e, _ := r.findResource(uri); e == nil {
		return r.resourceNotFound(uri)
	}
	return r.session.listener.follow(uri)
}
