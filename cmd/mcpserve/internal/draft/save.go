package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/config"
	"github.com/mcpgen/mcpgen/internal/diag"
)

// ErrTooLarge means that mcpserve would refuse the config because of its size.
var ErrTooLarge = fmt.Errorf("the config would be over the limit of %d MiB", config.MaxFileBytes>>20)

// CheckPath returns an error if there is a file at c.Path already.
func (c *Config) CheckPath() error {
	if _, err := os.Lstat(c.Path); err == nil {
		return c.errExists()
	}
	return nil
}

func (c *Config) errExists() error {
	return fmt.Errorf("%s already exists; give --out a new file, and copy the tools that you want from it", c.Path)
}

// Save writes the config to a new file, and returns it as mcpserve loads it.
// A tool that does not load is moved to c.Skipped first, so the saved config can always be served.
func (c *Config) Save() (*serveconfig.Config, error) {
	dir, err := os.MkdirTemp("", "mcpserve-import")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	trial := filepath.Join(dir, filepath.Base(c.Path))
	for len(c.Tools) > 0 {
		content, toolLines := c.render()
		if len(content) > config.MaxFileBytes {
			return nil, ErrTooLarge
		}
		if err := os.WriteFile(trial, []byte(content), 0o600); err != nil {
			return nil, err
		}
		loaded, problems := serveconfig.Load(trial)
		if !problems.HasErrors() {
			for _, problem := range problems {
				problem.File = c.Path
				c.Warnf(problem.Position, "%s", problem.Message)
			}
			return loaded, c.create(content)
		}
		if err := c.skipFailedTools(problems, toolLines); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("there is nothing to make a tool of, so no config was written")
}

// render returns the config's text, and the line on which each tool starts.
func (c *Config) render() (content string, toolLines []int) {
	var b strings.Builder
	line := 1
	write := func(text string) {
		b.WriteString(text)
		line += strings.Count(text, "\n")
	}
	write(comment("Written by mcpserve import. Edit it as you like: nothing regenerates it.") + "\n")
	for _, section := range c.Sections {
		write("\n" + section.String())
	}
	for _, tool := range c.Tools {
		toolLines = append(toolLines, line)
		write("\n" + tool.Keys.String())
		for _, param := range tool.Params {
			write("\n" + param.String())
		}
	}
	for _, skipped := range c.Skipped {
		write("\n" + comment(skipped.Message) + "\n")
	}
	return b.String(), toolLines
}

// skipFailedTools removes the tools that have errors. It fails if an error is in no tool.
func (c *Config) skipFailedTools(problems diag.List, toolLines []int) error {
	failed := map[*Tool]bool{}
	for _, problem := range problems {
		if problem.Warning {
			continue
		}
		next, _ := slices.BinarySearch(toolLines, problem.Line+1)
		if next == 0 {
			return fmt.Errorf("cannot write a valid config: %s", problem.Message)
		}
		if tool := c.Tools[next-1]; !failed[tool] {
			failed[tool] = true
			c.Skip(tool.Pos, tool.Origin, problem.Message)
		}
	}
	c.Tools = slices.DeleteFunc(c.Tools, func(tool *Tool) bool { return failed[tool] })
	return nil
}

func (c *Config) create(content string) error {
	file, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return c.errExists()
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.Path))
	}
	return nil
}
