// Package results has tools with select=, fields and budget=, for the tests and
// benchmarks that need generated code in the same process.
package results

import (
	"context"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

//go:generate go tool mcpgen

// User is an account.
type User struct {
	Login string `json:"login"`
	ID    int    `json:"id"`
	URL   string `json:"url"`
}

// Issue is a report.
type Issue struct {
	Number  int       `json:"number"`
	Title   string    `json:"title"`
	Body    string    `json:"body"`
	User    *User     `json:"user"`
	Created time.Time `json:"created"`
}

// Tracker serves its issues.
type Tracker struct{ Issues []*Issue }

// NewTracker returns a tracker with count issues, all the same.
func NewTracker(count int) *Tracker {
	issue := &Issue{
		Number: 1234, Title: "The list is too long", Body: strings.Repeat("It does not fit. ", 10),
		User: &User{Login: "author-1", ID: 5678, URL: "https://example.com/author-1"}, Created: time.Unix(1e9, 0).UTC(),
	}
	t := &Tracker{Issues: make([]*Issue, count)}
	for i := range t.Issues {
		t.Issues[i] = issue
	}
	return t
}

// Whole lists the issues.
//
//mcp:tool readonly
func (t *Tracker) Whole() []*Issue { return t.Issues }

// Selected lists a part of each issue.
//
//mcp:tool readonly select=number,title,user.login
func (t *Tracker) Selected() []*Issue { return t.Issues }

// Chosen lists the part of each issue that the caller asks for.
//
//mcp:tool readonly fields
func (t *Tracker) Chosen() []*Issue { return t.Issues }

// Budgeted lists the issues that fit.
//
//mcp:tool readonly budget=40KiB
func (t *Tracker) Budgeted() []*Issue { return t.Issues }

// Noted also sets a key in _meta.
//
//mcp:tool readonly budget=40KiB
func (t *Tracker) Noted(ctx context.Context) []*Issue {
	runtime.SetMeta(ctx, "example.com/note", "1")
	return t.Issues
}

// Polled runs as a task.
//
//mcp:tool readonly fields budget=40KiB task=poll
func (t *Tracker) Polled() []*Issue { return t.Issues }

// Page is a list of issues.
type Page struct {
	Issues []*Issue `json:"issues"`
}

// Typed has the signature of the official SDK's handlers.
//
//mcp:tool readonly fields budget=40KiB
func (t *Tracker) Typed(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, *Page, error) {
	return nil, &Page{t.Issues}, nil
}
