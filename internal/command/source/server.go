package source

import (
	"context"
	"fmt"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// readServer connects to a server and reads every list. The timeout applies to all of that together.
func (s Spec) readServer(ctx context.Context, connect func(context.Context) (*Session, error)) (*contract.Contract, error) {
	ctx, cancel := withTimeout(ctx, s.timeout())
	defer cancel()
	session, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.readLists(ctx, lists...)
}

// Tools returns the server's tools. If that fails, it closes the session.
func (s *Session) Tools(ctx context.Context) ([]contract.Entry, error) {
	ctx, cancel := withTimeout(ctx, s.timeout)
	defer cancel()
	c, err := s.readLists(ctx, tools)
	if err != nil {
		return nil, err
	}
	for _, tool := range c.Tools {
		s.schemas[tool.Name()] = tool.JSON.Get("inputSchema")
	}
	return c.Tools, nil
}

func (s *Session) readLists(ctx context.Context, wanted ...list) (*contract.Contract, error) {
	c, budget := &contract.Contract{}, maxBytes
	for _, l := range wanted {
		declared := s.offered.Get(l.capability).Kind() == jsontree.Object
		// Tools are always requested, because servers forget to declare them.
		isTools := l.key == tools.key
		if !declared && !isTools {
			continue
		}
		err := s.readPages(ctx, l, c, &budget)
		// "Method not found" counts as an empty list, except from a server that declares tools.
		if jsonrpc.IsMethodNotFound(err) && (!isTools || !declared) {
			continue
		}
		if err != nil {
			return nil, s.Fail(err)
		}
	}
	return c, nil
}

// readPages adds one list to c, and subtracts its size in bytes from budget.
func (s *Session) readPages(ctx context.Context, l list, c *contract.Contract, budget *int) error {
	params, seen := jsontree.NewObject(), map[string]bool{}
	for {
		page, err := s.Request(ctx, l.method, params)
		if err != nil {
			return err
		}
		*budget -= len(page.String())
		if *budget < 0 {
			return errTooLarge
		}
		if err := l.collect(c, page); err != nil {
			return err
		}
		cursor := page.Get("nextCursor").Text()
		if cursor == "" {
			return nil
		}
		if seen[cursor] {
			return fmt.Errorf("the list of %s never ends: the server sent the same nextCursor twice", l.key)
		}
		seen[cursor] = true
		params.Set("cursor", jsontree.NewString(cursor))
	}
}
