package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// consoleLines is how many lines the console keeps.
const consoleLines = 1000

// RunCodeArgs are the arguments of [Studio.RunCode].
type RunCodeArgs struct {
	// The commands to run, one to a line.
	Command string `json:"command"`
}

// RunCode runs commands in the editor.
//
//mcp:tool doc=docs/run_code.md timeout=1m
func (s *Studio) RunCode(ctx context.Context, args RunCodeArgs) (string, error) {
	output, err := s.execute(ctx, args.Command)
	return strings.Join(output, "\n"), err
}

// execute runs the language of docs/run_code.md, and returns the lines printed.
func (s *Studio) execute(ctx context.Context, code string) (output []string, err error) {
	for i, line := range strings.Split(code, "\n") {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "":
		case "print":
			output = append(output, rest)
			s.print(rest)
		case "edit":
			err = s.edit(rest)
		case "wait":
			err = wait(ctx, rest)
		default:
			err = fmt.Errorf("unknown command %q; use print, edit or wait", verb)
		}
		if err != nil {
			return output, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return output, nil
}

func (s *Studio) print(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.console = append(s.console, line)
	s.console = s.console[max(0, len(s.console)-consoleLines):]
}

func (s *Studio) edit(operands string) error {
	id, source, _ := strings.Cut(operands, " ")
	s.mu.Lock()
	defer s.mu.Unlock()
	script, err := s.find(id)
	if err != nil {
		return err
	}
	script.editor, script.draft = source, ""
	return nil
}

func wait(ctx context.Context, operand string) error {
	duration, err := time.ParseDuration(operand)
	if err != nil {
		return fmt.Errorf("wait needs a duration such as 1.5s, not %q", operand)
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
