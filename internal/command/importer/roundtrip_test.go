package importer

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/command/diff"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var (
	update      = flag.Bool("update", false, "rewrite the expected files in testdata")
	randomTools = flag.Int("random", 60, "how many random tools to import")
)

// trip is a contract that was imported as a package and then generated again.
type trip struct {
	original, generated *contract.Contract
	*Result
	dir     string
	changes []diff.Change
}

// roundTrip imports each contract as the package that its key names, generates, and vets.
func roundTrip(t *testing.T, contracts map[string]*contract.Contract) map[string]*trip {
	t.Helper()
	trips, files := map[string]*trip{}, map[string]string{}
	for name, c := range contracts {
		result, err := Import(c, Target{Package: name})
		if err != nil {
			t.Fatal(err)
		}
		trips[name] = &trip{original: c, Result: result}
		for _, file := range result.Files {
			files[name+"/"+file.Name] = string(file.Content)
		}
	}
	module := testenv.Module(t, files)
	outputs, diagnostics, err := generate.Plan(t.Context(), module, "./...")
	if err != nil || diagnostics.HasErrors() {
		t.Fatalf("generating: %v\n%s", err, diagnostics.Sorted(module))
	}
	if _, failures := generate.Write(outputs); len(failures) > 0 {
		t.Fatal(failures)
	}
	testenv.Go(t, module, "vet", "./...")
	for name, trip := range trips {
		trip.dir = filepath.Join(module, name)
		trip.generated = parse(t, []byte(testenv.Read(t, filepath.Join(trip.dir, name+"_mcp.gen.json"))))
		trip.changes = diff.Compare(trip.original, trip.generated).Changes
	}
	return trips
}

// checkNothingIsSilent checks that import printed a note for each entry that changed.
func (trip *trip) checkNothingIsSilent(t *testing.T) {
	t.Helper()
	for _, change := range trip.changes {
		if !slices.ContainsFunc(trip.Notes, func(n Note) bool {
			return !n.Kept && !n.Advice && (n.Entry == change.Section+" "+quoteIfNeeded(change.Name) ||
				strings.Contains(n.Message, "renamed to "+change.Name+","))
		}) {
			t.Errorf("no note tells of %s %s: %s", change.Name, change.Path, change.Message)
		}
	}
}

// Each archive holds a source, and then the files, the notes and what differs after generating.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	archives, contracts := map[string]*txtar.Archive{}, map[string]*contract.Contract{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		archives[name] = txtar.Parse([]byte(strings.ReplaceAll(testenv.Read(t, path), "\r\n", "\n")))
		contracts[name] = parse(t, archives[name].Files[0].Data)
	}
	for name, trip := range roundTrip(t, contracts) {
		t.Run(name, func(t *testing.T) {
			trip.checkNothingIsSilent(t)
			got := txtar.Format(trip.archive(archives[name]))
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", name+".txtar"), got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if d := cmp.Diff(string(txtar.Format(archives[name])), string(got)); d != "" {
				t.Errorf("(-want +got)\n%s", d)
			}
		})
	}
}

func (trip *trip) archive(from *txtar.Archive) *txtar.Archive {
	archive := &txtar.Archive{Comment: from.Comment, Files: slices.Clone(from.Files[:1])}
	for _, file := range trip.Files {
		archive.Files = append(archive.Files, txtar.File{Name: file.Name, Data: file.Content})
	}
	var notes, changes []byte
	for _, note := range trip.Notes {
		notes = fmt.Appendln(notes, note)
	}
	for _, c := range trip.changes {
		changes = fmt.Appendf(changes, "%s %s %s: %s\n", c.Class, c.Name, c.Path, c.Message)
	}
	archive.Files = append(archive.Files, txtar.File{Name: "notes", Data: notes}, txtar.File{Name: "changes", Data: changes})
	return archive
}

func TestRandomSchemas(t *testing.T) {
	c := &contract.Contract{}
	for i := range *randomTools {
		c.Tools = append(c.Tools, contract.Entry{JSON: randomTool(i)})
	}
	trip := roundTrip(t, map[string]*contract.Contract{"random": c})["random"]
	trip.checkNothingIsSilent(t)
	if changed := len(trip.entries(func(Note) bool { return false }, trip.changes)); changed > *randomTools*3/4 {
		t.Errorf("%d of %d tools changed, which leaves little that was checked", changed, *randomTools)
	}
}

// entries returns the names of the tools that have such a note, or one of the changes.
func (trip *trip) entries(match func(Note) bool, changes []diff.Change) []string {
	var names []string
	for _, note := range trip.Notes {
		if match(note) {
			names = append(names, strings.TrimPrefix(note.Entry, "tool "))
		}
	}
	for _, change := range changes {
		names = append(names, change.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestGitHubTools(t *testing.T) {
	original := parse(t, []byte(testenv.Read(t, testenv.Data(t, "github-tools", "tools.json"))))
	trip := roundTrip(t, map[string]*contract.Contract{"github": original})["github"]
	if len(original.Tools) != 117 || len(trip.generated.Tools) != 117 {
		t.Fatalf("%d tools became %d, want 117", len(original.Tools), len(trip.generated.Tools))
	}
	for _, change := range trip.changes {
		t.Errorf("%s %s %s: %s", change.Class, change.Name, change.Path, change.Message)
	}
	for _, tool := range original.Tools {
		i := slices.IndexFunc(trip.generated.Tools, func(e contract.Entry) bool { return e.Name() == tool.Name() })
		want := strings.TrimSpace(tool.JSON.Get("description").Text())
		if got := trip.generated.Tools[i].JSON.Get("description").Text(); got != want {
			t.Errorf("%s: the description became %q", tool.Name(), got)
		}
		for _, key := range []string{"annotations", "_meta", "icons"} {
			if want, got := tool.JSON.Get(key), trip.generated.Tools[i].JSON.Get(key); !want.Equal(got) {
				t.Errorf("%s: %s is %s, want %s", tool.Name(), key, got, want)
			}
		}
	}
	if raw := trip.entries(func(n Note) bool { return !n.Advice }, nil); !slices.Equal(raw, []string{"projects_write"}) {
		t.Errorf("tools with json= or a loss: %v", trip.Notes)
	}
	lines := bytes.Count([]byte(testenv.Read(t, filepath.Join(trip.dir, "github_mcp.gen.go"))), []byte("\n"))
	t.Logf("%d generated lines, %.1f for each tool", lines, float64(lines)/117)
	if lines > 90*117 {
		t.Error("more than 90 generated lines for each tool")
	}
}
