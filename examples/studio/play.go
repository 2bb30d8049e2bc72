package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// StudioMode is what the editor is doing.
type StudioMode string

// The editor's modes.
const (
	StudioPlaying StudioMode = "start_play" // Play, with a player.
	StudioServing StudioMode = "run_server" // Run the server alone.
	StudioEditing StudioMode = "stop"       // Edit.
)

// PlayMode is a mode in which the game runs.
type PlayMode string

// The modes in which the game runs.
const (
	PlayWithPlayer PlayMode = "start_play" // Play, with a player.
	PlayServerOnly PlayMode = "run_server" // Run the server alone.
)

// ModeReport is the editor's mode.
type ModeReport struct {
	Mode StudioMode `json:"mode"`
}

// GetStudioMode returns the mode.
//
//mcp:tool doc=docs/get_studio_mode.md readonly
func (s *Studio) GetStudioMode() ModeReport {
	s.mu.Lock()
	defer s.mu.Unlock()
	return ModeReport{Mode: s.mode}
}

// StartStopPlayArgs are the arguments of [Studio.StartStopPlay].
type StartStopPlayArgs struct {
	Mode StudioMode `json:"mode"`
}

// StartStopPlay changes the mode.
//
//mcp:tool doc=docs/start_stop_play.md destructive=false
func (s *Studio) StartStopPlay(args StartStopPlayArgs) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mode != StudioEditing && args.Mode != StudioEditing {
		return fmt.Errorf("the game is already running (%s); stop it first", s.mode)
	}
	s.mode = args.Mode
	return nil
}

// RunScriptArgs are the arguments of [Studio.RunScriptInPlayMode].
type RunScriptArgs struct {
	// The commands to run, one to a line.
	Code string `json:"code"`
	// Seconds to let the code run.
	//mcp:schema default=100
	Timeout uint32   `json:"timeout"`
	Mode    PlayMode `json:"mode"`
}

// RunReport is what a run of the game gave.
type RunReport struct {
	// The lines that the code printed.
	Output   []string `json:"output"`
	TimedOut bool     `json:"timedOut"`
}

// RunScriptInPlayMode starts the game, runs code in it, and stops it.
//
//mcp:tool doc=docs/run_script_in_play_mode.md
func (s *Studio) RunScriptInPlayMode(ctx context.Context, args RunScriptArgs) (RunReport, error) {
	if err := s.StartStopPlay(StartStopPlayArgs{Mode: StudioMode(args.Mode)}); err != nil {
		return RunReport{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(args.Timeout)*time.Second)
	defer cancel()
	output, err := s.execute(ctx, args.Code)
	report := RunReport{Output: output, TimedOut: errors.Is(err, context.DeadlineExceeded)}
	if report.TimedOut {
		err = nil
	}
	return report, errors.Join(err, s.StartStopPlay(StartStopPlayArgs{Mode: StudioEditing}))
}
