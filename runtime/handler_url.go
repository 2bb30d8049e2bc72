package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// ElicitURL asks the user to open a web page, for what must not pass through the
// client: a secret, a payment, or signing in to another service. name must be unique
// among the handler's questions. The handler must return any error: see [ErrInputRequired].
//
// A user who accepts has only agreed to open the page. ElicitURL then calls wait,
// which blocks until the program sees that they have finished there. Its context
// ends after Options.StateTTL. With a nil wait, ElicitURL returns without knowing.
//
// The URL must be the same each time the handler runs, or the user is asked again.
// It must hold no credentials, and the page must check that its visitor is the user who was asked.
func ElicitURL(ctx context.Context, name, message, pageURL string, wait func(context.Context) error) (Action, error) {
	r, err := askingRequest(ctx, askElicitation)
	if err != nil {
		return "", err
	}
	if err := checkPageURL(pageURL); err != nil {
		return "", fmt.Errorf("the URL of the question %q %w", name, err)
	}
	if !opensURLs(r) {
		return "", cannotOpenURLs(r)
	}
	var id string
	if r.revision.Has(protocol.ElicitationIDs) {
		id = rand.Text()
	}
	var params rawjson.Writer
	params.Object().Key("mode").String("url")
	params.Key("message").String(message)
	params.Key("url").String(pageURL)
	params.OptionalString("elicitationId", id)
	answer, err := ask(ctx, r, name, askElicitation, params.Close())
	if err != nil {
		return "", err
	}
	action, err := actionOf(r, name, answer)
	if action != ActionAccept || wait == nil {
		return action, err
	}
	if err := waitForUser(ctx, r, wait); err != nil {
		return "", err
	}
	if id != "" {
		complete := newNotification("notifications/elicitation/complete")
		complete.Key("elicitationId").String(id)
		_ = r.outbox.send(ctx, complete.Close()) // The notification is optional, and the user has finished either way.
	}
	return action, nil
}

func opensURLs(r *Request) bool {
	return r.revision.Has(protocol.URLElicitation) && declaresURLs(r.capabilities)
}

func cannotOpenURLs(r *Request) error {
	return missingCapability(r, "elicitation.url", `{"elicitation":{"url":{}}}`)
}

func declaresURLs(capabilities rawjson.Value) bool {
	return capabilities.Get("elicitation", "url").IsObject()
}

// checkPageURL returns the end of a sentence about a URL. It does not repeat the URL, which may hold a secret.
func checkPageURL(text string) error {
	page, err := url.Parse(text)
	switch {
	case err != nil || page.Host == "" || page.Scheme != "https" && page.Scheme != "http":
		return errors.New("must be like https://example.com/connect")
	case page.User != nil:
		return errors.New("must not hold a user name or a password")
	}
	return nil
}

func waitForUser(ctx context.Context, r *Request, wait func(context.Context) error) error {
	const errUnfinished constantError = "the user did not finish on the web page"
	limit := r.server.opts.StateTTL
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errUnfinished)
	defer cancel()
	err := wait(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errUnfinished) {
		return fmt.Errorf("%w within %s: %w", errUnfinished, limit, err)
	}
	return err
}
