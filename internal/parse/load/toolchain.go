package load

import (
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
)

// toolchain is what the go command says about itself in the folder being loaded.
type toolchain struct {
	version     string // such as go1.27; "" if it is unknown
	experiments string
}

// toolchain asks the go command on first use. Most runs never need to.
func (p *Program) toolchain() *toolchain {
	if p.goCommand == nil {
		cmd := exec.CommandContext(p.config.Context, "go", "env", "GOVERSION", "GOEXPERIMENT")
		cmd.Dir = p.config.Dir
		out, err := cmd.Output()
		if err != nil && p.err == nil {
			p.err = fmt.Errorf("go env: %w", err)
		}
		name, experiments, _ := strings.Cut(string(out), "\n")
		p.goCommand = &toolchain{languageVersion(name), experiments}
	}
	return p.goCommand
}

// languageVersion returns go1.27 for a toolchain's name, such as "go1.27.3 X:nodwarf5".
func languageVersion(name string) string {
	name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
	return version.Lang(name)
}

// HasJSONv2 reports whether encoding/json follows the rules of Go 1.27, which
// added the AppendText method and the embed option.
func (p *Program) HasJSONv2() bool {
	t := p.toolchain()
	return version.Compare(t.version, "go1.27") >= 0 && !strings.Contains(t.experiments, "nojsonv2")
}

// versionAdvice returns a sentence to add to an error if the go command is newer
// than the Go that built mcpgen, which therefore may not understand the code. Otherwise it returns "".
func (p *Program) versionAdvice() string {
	built, used := languageVersion(runtime.Version()), p.toolchain().version
	if built == "" || version.Compare(built, used) >= 0 {
		return ""
	}
	return fmt.Sprintf("; this mcpgen was built with Go %s and the code is built with Go %s, so if the code compiles, "+
		`run "go tool mcpgen" instead, or install mcpgen again with Go %[2]s`,
		strings.TrimPrefix(built, "go"), strings.TrimPrefix(used, "go"))
}
