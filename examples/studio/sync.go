package main

import (
	"crypto/sha256"
	"fmt"
)

// SyncMode is how much a sync does by itself.
type SyncMode string

// The modes of a sync.
const (
	SyncStandard SyncMode = "standard" // Copy what changed on one side, and report conflicts.
	SyncManual   SyncMode = "manual"   // Copy only what has an override.
	SyncFastFail SyncMode = "fastfail" // Fail, and change nothing, if there is a conflict.
	SyncDryRun   SyncMode = "dryrun"   // Report, and change nothing.
)

// Direction is the way that a script is copied.
type Direction string

// The directions.
const (
	DirectionPush Direction = "push" // From the file to the editor.
	DirectionPull Direction = "pull" // From the editor to the file.
)

// SyncArgs are the arguments of [Studio.AtlasSync].
type SyncArgs struct {
	//mcp:schema default=standard
	Mode SyncMode `json:"mode"`
	// Decisions about single scripts.
	Overrides []Override `json:"overrides,omitempty"`
}

// Override decides which copy of a script wins.
type Override struct {
	// The script's id.
	ID        string    `json:"id"`
	Direction Direction `json:"direction"`
	// The hash that the editor's copy must still have.
	Hash string `json:"hash,omitempty"`
}

// SyncReport is what a sync did, or would do.
type SyncReport struct {
	Copied []Copy `json:"copied"`
	// Scripts whose two copies still differ.
	Unresolved []Unresolved `json:"unresolved"`
}

// Copy is a script that was copied.
type Copy struct {
	ID        string    `json:"id"`
	Direction Direction `json:"direction"`
}

// Unresolved is a script that needs an override.
type Unresolved struct {
	ID string `json:"id"`
	// The hash of the editor's copy.
	Hash string `json:"hash"`
}

// AtlasSync reconciles the project's files with the editor.
//
//mcp:tool doc=docs/atlas_sync.md idempotent
func (s *Studio) AtlasSync(args SyncArgs) (SyncReport, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan, err := s.overridden(args.Overrides)
	if err != nil {
		return SyncReport{}, err
	}

	var report SyncReport
	for _, script := range s.scripts {
		if script.file == script.editor {
			continue
		}
		if plan[script] == "" && args.Mode != SyncManual {
			plan[script] = script.direction()
		}
		switch {
		case plan[script] != "":
			report.Copied = append(report.Copied, Copy{ID: script.id, Direction: plan[script]})
		case args.Mode == SyncFastFail:
			return SyncReport{}, fmt.Errorf("script %s changed on both sides; give it an override", script.id)
		default:
			report.Unresolved = append(report.Unresolved, Unresolved{ID: script.id, Hash: script.hash()})
		}
	}
	if args.Mode != SyncDryRun {
		for _, script := range s.scripts {
			script.copy(plan[script])
		}
	}
	return report, nil
}

func (s *Studio) overridden(overrides []Override) (map[*script]Direction, error) {
	plan := map[*script]Direction{}
	for _, override := range overrides {
		script, err := s.find(override.ID)
		if err != nil {
			return nil, err
		}
		if override.Hash != "" && override.Hash != script.hash() {
			return nil, fmt.Errorf("script %s has changed in the editor: its hash is now %s", script.id, script.hash())
		}
		plan[script] = override.Direction
	}
	return plan, nil
}

// direction returns the direction that copies the changed side to the other.
// It is empty if both sides changed.
func (s *script) direction() Direction {
	switch s.synced {
	case s.editor:
		return DirectionPush
	case s.file:
		return DirectionPull
	}
	return ""
}

func (s *script) copy(direction Direction) {
	switch direction {
	case DirectionPush:
		s.editor = s.file
	case DirectionPull:
		s.file = s.editor
	}
	if s.file == s.editor {
		s.synced = s.file
	}
}

func (s *script) hash() string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s.editor)))
}
