// Poll is an MCP App: a poll that a host shows as a page, on which the user votes.
// A host without MCP Apps gets the same counts as JSON.
//
//mcp:resource uri=ui://poll/page file=poll.html meta={"ui":{"prefersBorder":true}}
package main

//go:generate go tool mcpgen

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime"
)

// Poll is a question and the votes so far.
type Poll struct {
	Question string   `json:"question"`
	Choices  []Choice `json:"choices"`
}

// Choice is one possible answer.
type Choice struct {
	Label string `json:"label"`
	Votes int    `json:"votes"`
}

// Ballot holds the current poll.
type Ballot struct {
	mu   sync.Mutex
	poll Poll
}

// StartPoll shows the user a poll, in place of the previous one.
//
//mcp:tool ui=ui://poll/page meta={"ui":{"visibility":["model"]}}
func (b *Ballot) StartPoll(
	question string,
	//mcp:schema minItems=2 maxItems=10 uniqueItems
	choices []string,
) Poll {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.poll = Poll{Question: question}
	for _, label := range choices {
		b.poll.Choices = append(b.poll.Choices, Choice{Label: label})
	}
	return b.snapshot()
}

// Vote counts one vote. Only the page calls it, so that a model cannot vote.
//
//mcp:tool meta={"ui":{"visibility":["app"]}}
func (b *Ballot) Vote(label string) (Poll, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.poll.Choices, func(c Choice) bool { return c.Label == label })
	if i < 0 {
		return Poll{}, fmt.Errorf("the current poll has no choice %q", label)
	}
	b.poll.Choices[i].Votes++
	return b.snapshot(), nil
}

// Tally returns the votes so far.
//
//mcp:tool readonly
func (b *Ballot) Tally() Poll {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.snapshot()
}

// snapshot copies the poll, because a result is encoded after the lock is released.
func (b *Ballot) snapshot() Poll {
	return Poll{Question: b.poll.Question, Choices: slices.Clone(b.poll.Choices)}
}

func main() {
	opts := runtime.Options{Name: "poll", Version: "1.0.0"}
	// A host without MCP Apps ignores visibility, and would offer vote to its model.
	opts.Filter = func(r *runtime.Request, item runtime.Item) bool {
		return item.Name != "vote" || r.Client().Apps
	}
	runtime.Main(opts, MCPRouter(), new(Ballot).MCPRouter())
}
