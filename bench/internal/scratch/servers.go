package scratch

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/mcpgen/mcpgen/bench/internal/drive"
)

// ToolCount is how many tools each server has. Two are called, and the others fill the list.
const ToolCount = 100

//go:embed templates
var templates embed.FS

// tool is an entry of the generated contract, from which the other servers take
// the same names, descriptions and constraints.
type tool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

// Constrained reports whether the tool's schemas say more than its Go types do.
func (t tool) Constrained() bool { return !strings.HasPrefix(t.Name, "search_") }

// Func returns the name of the tool's function.
func (t tool) Func() string {
	return strings.ToUpper(t.Name[:1]) + strings.ReplaceAll(t.Name[1:], "_", "")
}

// BuildServers builds the named programs. The valid names are mcpgen, mounted, onsdk, onmcpgo,
// onsonic and iolimit.
func (m *Module) BuildServers(ctx context.Context, tags string, programs ...string) error {
	if err := m.writeServers(ctx); err != nil {
		return err
	}
	args := []string{"build", "-buildvcs=false", "-tags", tags, "-o", m.Program("") + string(filepath.Separator)}
	for _, program := range programs {
		args = append(args, "./"+program)
	}
	return m.Run(ctx, "go", args...)
}

func (m *Module) writeServers(ctx context.Context) error {
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	fillers := make([]int, ToolCount-2)
	for i := range fillers {
		fillers[i] = i + 1
	}
	render := func(path, name string, data any) error {
		var source bytes.Buffer
		return errors.Join(parsed.ExecuteTemplate(&source, name+".tmpl", data), m.Write(path, source.Bytes()))
	}
	write := func(program, main string, data any) error {
		return errors.Join(render(program+"/tools.go", "tools", fillers), render(program+"/main.go", main, data))
	}
	if err := errors.Join(write("mcpgen", "mcpgen", nil), write("mounted", "mounted", nil)); err != nil {
		return err
	}
	if err := m.Run(ctx, m.Generator, "./mcpgen", "./mounted"); err != nil {
		return err
	}
	tools, list, err := m.contract()
	if err != nil {
		return err
	}
	type data struct {
		Peer  string
		Tools []tool
		List  []byte
		Calls []drive.Workload
	}
	return errors.Join(
		write("onsdk", "peer", data{Peer: "onsdk", Tools: tools}),
		write("onmcpgo", "peer", data{Peer: "onmcpgo", Tools: tools}),
		write("onsonic", "onsonic", data{Tools: tools, List: list}),
		write("iolimit", "iolimit", data{List: list, Calls: []drive.Workload{drive.Small(), drive.Nested()}}),
	)
}

// contract returns the generated tools, both parsed and as compact JSON.
func (m *Module) contract() (tools []tool, list []byte, err error) {
	text, err := os.ReadFile(filepath.Join(m.Dir, "mcpgen", "main_mcp.gen.json"))
	if err != nil {
		return nil, nil, err
	}
	var file struct{ Tools []tool }
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, nil, err
	}
	if list, err = json.Marshal(file.Tools); err != nil {
		return nil, nil, err
	}
	err = json.Unmarshal(list, &tools)
	return tools, list, err
}
