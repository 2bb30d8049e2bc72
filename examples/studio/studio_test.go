package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sources(t *testing.T, studio *Studio) (all []string) {
	t.Helper()
	for _, id := range []string{"s2", "s3"} {
		script, err := studio.GetScript(GetScriptArgs{ID: id})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, script.Source)
	}
	return all
}

func TestSync(t *testing.T) {
	before := sources(t, NewStudio())
	door, score := NewStudio().scripts[1].hash(), NewStudio().scripts[2].hash()
	usual := SyncReport{Copied: []Copy{{"s2", DirectionPush}}, Unresolved: []Unresolved{{"s3", score}}}
	for name, c := range map[string]struct {
		args    SyncArgs
		report  SyncReport
		err     string
		sources []string
	}{
		"standard": {args: SyncArgs{Mode: SyncStandard}, report: usual, sources: []string{"print open", "print 20"}},
		"dryrun":   {args: SyncArgs{Mode: SyncDryRun}, report: usual, sources: before},
		"fastfail": {args: SyncArgs{Mode: SyncFastFail}, err: "s3 changed on both sides", sources: before},
		"manual": {
			args:    SyncArgs{Mode: SyncManual, Overrides: []Override{{"s3", DirectionPush, score}}},
			report:  SyncReport{Copied: []Copy{{"s3", DirectionPush}}, Unresolved: []Unresolved{{"s2", door}}},
			sources: []string{"print closed", "print 10"},
		},
		"stale hash": {args: SyncArgs{Overrides: []Override{{"s3", DirectionPush, door}}}, err: "its hash is now " + score, sources: before},
	} {
		t.Run(name, func(t *testing.T) {
			studio := NewStudio()
			report, err := studio.AtlasSync(c.args)
			if (err != nil) != (c.err != "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("got error %v, want %q", err, c.err)
			}
			if diff := cmp.Diff(c.report, report) + cmp.Diff(c.sources, sources(t, studio)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnEditReplacesTheDraftAndIsPulled(t *testing.T) {
	studio := NewStudio()
	draft := GetScriptArgs{FSPath: "src/main.script", FromDraft: true}
	if got, _ := studio.GetScript(draft); got.Source != "print almost ready" || !got.IsDraft {
		t.Errorf("before the edit: %+v", got)
	}
	if _, err := studio.RunCode(t.Context(), RunCodeArgs{Command: "edit s1 print go"}); err != nil {
		t.Fatal(err)
	}
	if got, _ := studio.GetScript(draft); got.Source != "print go" || got.IsDraft {
		t.Errorf("after the edit: %+v", got)
	}
	if report, _ := studio.AtlasSync(SyncArgs{}); !slices.Contains(report.Copied, Copy{"s1", DirectionPull}) {
		t.Errorf("sync: %+v", report)
	}
}

func TestCodeStopsAtItsFirstError(t *testing.T) {
	studio := NewStudio()
	_, err := studio.RunCode(t.Context(), RunCodeArgs{Command: "print one\r\njump\nprint two"})
	if err == nil || !strings.HasPrefix(err.Error(), `line 2: unknown command "jump"`) {
		t.Errorf("got error %v", err)
	}
	if got := studio.GetConsoleOutput(); !slices.Equal(got, []string{"one"}) {
		t.Errorf("console: %q", got)
	}
}

func TestARunThatTimesOutStopsTheGame(t *testing.T) {
	studio := NewStudio()
	report, err := studio.RunScriptInPlayMode(t.Context(), RunScriptArgs{Code: "print one\nwait 1h", Timeout: 0, Mode: PlayServerOnly})
	if err != nil || !report.TimedOut || !slices.Equal(report.Output, []string{"one"}) {
		t.Errorf("got %+v, %v", report, err)
	}
	if got := studio.GetStudioMode().Mode; got != StudioEditing {
		t.Errorf("the mode is %s", got)
	}
}
