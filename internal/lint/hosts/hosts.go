// Package hosts is the table of what each host does with a tool's schema, and
// of how that is known. It drives lint and docs/hosts.md.
package hosts

import "github.com/mcpgen/mcpgen/internal/projection"

// Host is a program or an API that reads tool schemas.
type Host struct {
	ID, Name string
	// Profile is the one that suits it best.
	Profile string
	// OptIn marks a mode that a caller must ask for, and that few schemas fit without its profile.
	OptIn bool
}

// All returns the hosts that there is evidence about.
func All() []Host {
	return []Host{
		{"ts-sdk-1", "The TypeScript SDK's 1.x client, and hosts built on it", projection.Portable, false},
		{"ts-sdk-2", "The TypeScript SDK's 2.x client, and hosts built on it", projection.Portable, false},
		{"go-sdk", "The Go SDK's client", projection.Portable, false},
		{"python-sdk", "The Python SDK's client, and hosts built on it", projection.Portable, false},
		{"cursor", "Cursor", projection.Portable, false},
		{"claude-code", "Claude Code", projection.Portable, false},
		{"anthropic", "The Anthropic API", projection.Portable, false},
		{"vscode", "Copilot in VS Code", projection.Portable, false},
		{"openai", "The OpenAI API", projection.Portable, false},
		{"bedrock", "Amazon Bedrock's Converse API", projection.Portable, false},
		{"zed", "Zed, with a model other than Gemini", projection.Portable, false},
		{"windsurf", "Windsurf", projection.Portable, false},
		{"gemini-cli", "Gemini CLI", projection.Portable, false},
		{"opencode", "opencode", projection.Portable, false},
		{"codex", "Codex", projection.Basic, false},
		{"ollama", "Ollama", projection.Basic, false},
		{"llama-cpp", "llama.cpp", projection.Basic, false},
		{"copilot-studio", "Microsoft Copilot Studio", projection.Basic, false},
		{"gemini", "The Gemini API and Vertex AI, through the `parameters` field", projection.Gemini, false},
		{"zed-gemini", "Zed, with a Gemini model", projection.Gemini, false},
		{"openai-strict", "The OpenAI API, with `strict: true`", projection.OpenAIStrict, true},
		{"anthropic-strict", "The Anthropic API, with `strict: true`", projection.AnthropicStrict, true},
	}
}

// Severity says how much harm a construct does in a host.
type Severity uint8

// The severities, from least to worst.
const (
	Note    Severity = iota // the model is told less than the schema says
	Warning                 // some calls or configurations fail, or the evidence is weak
	Error                   // the tool, the list or the whole request is lost
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Grade says how a claim is known.
type Grade string

// The grades.
const (
	Tested     Grade = "test"        // this repository's tests show it
	Source     Grade = "source"      // the host's source code
	Documented Grade = "docs"        // the vendor's documentation
	Reported   Grade = "report"      // a public bug report
	SecondHand Grade = "second-hand" // described by a third party; the original was not read
)

// Evidence backs a claim.
type Evidence struct {
	Grade Grade
	// Source is a URL, a path in this repository, or a release. For a second-hand claim it only says where to look.
	Source string
}

// Side is the part of a tool that an effect is about.
type Side string

// The sides.
const (
	Either Side = ""
	Input  Side = "/inputSchema"
	Output Side = "/outputSchema"
)

// Effect is what some hosts do on meeting a construct.
type Effect struct {
	Hosts    string // IDs, separated by spaces; "" is every host
	Side     Side
	Severity Severity
	Happens  string
	Evidence Evidence
}

// Rule is a construct that causes trouble in some host. Lint has a check for each.
type Rule struct {
	ID, Construct, Fix string
	Effects            []Effect
}
