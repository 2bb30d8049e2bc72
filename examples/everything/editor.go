package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/mcpgen/mcpgen/runtime"
)

//go:embed static.txt pixel.png
var projectFiles embed.FS

// Editor holds the handlers that the manual shows. Its project is the embedded
// files, so nothing is really changed.
type Editor struct {
	files fs.FS
}

// Screenshot shows the editor.
//
//mcp:tool readonly
func (e *Editor) Screenshot() *runtime.Result {
	return runtime.NewResult(runtime.Text("The viewport:"), runtime.Image{Data: pixel, MIMEType: "image/png"})
}

// FileKey picks a file.
type FileKey struct {
	// The file's path in the project.
	Path string `json:"path"`
}

// ReadFile returns a file of the project.
//
//mcp:resource uri=project://files/{+path} mime=text/plain
func (e *Editor) ReadFile(key FileKey) ([]byte, error) {
	return fs.ReadFile(e.files, key.Path)
}

// ReviewArgs say what to review.
type ReviewArgs struct {
	// The file to review.
	Path string `json:"path"`
	//mcp:schema enum=quick,thorough default=quick
	Depth string `json:"depth"`
}

// Review asks for a review of a file.
//
//mcp:prompt
func (e *Editor) Review(args ReviewArgs) string {
	return "Give " + args.Path + " a " + args.Depth + " review."
}

func (e *Editor) complete(_ context.Context, c runtime.Completion) ([]string, error) {
	if c.Argument != "path" {
		return nil, nil
	}
	return e.pathsStartingWith(c.Value)
}

func (e *Editor) pathsStartingWith(prefix string) (paths []string, err error) {
	err = fs.WalkDir(e.files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(path, prefix) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// CheckFiles reads every file of the project.
//
//mcp:tool readonly
func (e *Editor) CheckFiles(ctx context.Context) error {
	paths, err := e.pathsStartingWith("")
	for done, path := range paths {
		runtime.Progress(ctx, float64(done), float64(len(paths)), "Checking "+path)
		if _, err := fs.ReadFile(e.files, path); err != nil {
			runtime.Log(ctx, runtime.LevelWarning, "Skipped "+path)
		}
	}
	return err
}

// Deletion is what the user is asked before a project is deleted.
//
//mcp:form
type Deletion struct {
	// Delete the backups too.
	Backups bool `json:"backups"`
}

// DeleteProject deletes the open project.
//
//mcp:tool destructive
func (e *Editor) DeleteProject(ctx context.Context) (string, error) {
	var form Deletion
	action, err := runtime.Elicit(ctx, "confirm", "Delete the project?", &form)
	if err != nil {
		return "", err
	}
	if action != runtime.ActionAccept {
		return "Nothing was deleted.", nil
	}
	return e.remove(form.Backups), nil
}

func (e *Editor) remove(backups bool) string {
	if backups {
		return "A real editor would now delete the project and its backups."
	}
	return "A real editor would now delete the project."
}

// NameProject has the client's model suggest a name, and counts the client's roots.
//
//mcp:tool readonly
func (e *Editor) NameProject(ctx context.Context) (string, error) {
	request := runtime.SampleRequest{Messages: []runtime.Message{{Content: runtime.Text("Suggest a project's name.")}}}
	name, sampleErr := runtime.Sample(ctx, "name", request)
	roots, rootsErr := runtime.Roots(ctx, "roots")
	if err := errors.Join(sampleErr, rootsErr); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, for %d roots", name.Text, len(roots)), nil
}
