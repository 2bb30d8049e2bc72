package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Studio is an editor with one project open.
type Studio struct {
	mu      sync.Mutex // calls run concurrently
	mode    StudioMode
	scripts []*script
	models  []string
	console []string
}

// script has two copies, a project file and the editor's, which AtlasSync reconciles.
type script struct {
	id, path     string
	file, editor string
	synced       string // the text when both copies were last equal
	draft        string // unsaved text in the editor, if any
}

// NewStudio opens a project with one script of each kind: in sync, changed in
// its file, and changed on both sides.
func NewStudio() *Studio {
	return &Studio{
		mode: StudioEditing,
		scripts: []*script{
			{
				id: "s1", path: "src/main.script",
				synced: "print ready", file: "print ready", editor: "print ready", draft: "print almost ready",
			},
			{id: "s2", path: "src/door.script", synced: "print closed", file: "print open", editor: "print closed"},
			{id: "s3", path: "src/score.script", synced: "print 0", file: "print 10", editor: "print 20"},
		},
	}
}

// GetScriptArgs are the arguments of [Studio.GetScript].
type GetScriptArgs struct {
	// The script's id.
	ID string `json:"id,omitempty"`
	// The path of the script's file in the project.
	FSPath string `json:"fsPath,omitempty"`
	// Return unsaved text, if there is any.
	FromDraft bool `json:"fromDraft,omitempty"`
}

// Validate checks a rule that involves two fields. It runs after decoding.
func (a GetScriptArgs) Validate() error {
	if (a.ID == "") == (a.FSPath == "") {
		return errors.New("give either id or fsPath")
	}
	return nil
}

// Script is a script as the editor has it.
type Script struct {
	ID     string `json:"id"`
	FSPath string `json:"fsPath"`
	Source string `json:"source"`
	// Whether source is unsaved text.
	IsDraft bool `json:"isDraft"`
	// The hash of the saved text, for an override of atlas_sync.
	Hash string `json:"hash"`
}

// GetScript returns a script.
//
//mcp:tool doc=docs/get_script.md readonly
func (s *Studio) GetScript(args GetScriptArgs) (Script, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.find(args.ID + args.FSPath)
	if err != nil {
		return Script{}, err
	}
	result := Script{ID: found.id, FSPath: found.path, Source: found.editor, Hash: found.hash()}
	if args.FromDraft && found.draft != "" {
		result.Source, result.IsDraft = found.draft, true
	}
	return result, nil
}

func (s *Studio) find(idOrPath string) (*script, error) {
	var known []string
	for _, script := range s.scripts {
		if script.id == idOrPath || script.path == idOrPath {
			return script, nil
		}
		known = append(known, fmt.Sprintf("%s (%s)", script.id, script.path))
	}
	return nil, fmt.Errorf("there is no script %q; the project has %s", idOrPath, strings.Join(known, ", "))
}

var catalogue = []string{"Oak tree", "Pine tree", "Stone bridge", "Wooden door"}

// InsertModelArgs are the arguments of [Studio.InsertModel].
type InsertModelArgs struct {
	// Part of the model's name, in any letter case.
	//mcp:schema minLength=1
	Query string `json:"query"`
}

// Model is a model in the scene.
type Model struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// InsertModel adds a model from the catalogue to the scene.
//
//mcp:tool doc=docs/insert_model.md destructive=false
func (s *Studio) InsertModel(args InsertModelArgs) (Model, error) {
	i := slices.IndexFunc(catalogue, func(name string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(args.Query))
	})
	if i < 0 {
		return Model{}, fmt.Errorf("no model matches %q; the catalogue has %s", args.Query, strings.Join(catalogue, ", "))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models = append(s.models, catalogue[i])
	return Model{ID: fmt.Sprintf("m%d", len(s.models)), Name: catalogue[i]}, nil
}

// GetConsoleOutput returns what code has printed.
//
//mcp:tool doc=docs/get_console_output.md readonly
func (s *Studio) GetConsoleOutput() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.console)
}
