package manual

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

const (
	readme   = "README.md"
	tutorial = "docs/tutorial.md"
)

type page struct {
	path    string // from the top of the checkout, with slashes
	blocks  []block
	links   []link
	anchors []string
}

type block struct {
	line           int
	language, text string
	saveAs         string
}

type link struct {
	target  string
	inTable bool
}

// glob returns the files of the checkout that match, as slash-separated paths from its top.
func glob(t *testing.T, patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(testenv.Root(), pattern))
		if len(matches) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, match := range matches {
			paths = append(paths, filepath.ToSlash(match[len(testenv.Root())+1:]))
		}
	}
	return paths
}

func read(t *testing.T, path string) string {
	return testenv.Read(t, filepath.Join(testenv.Root(), path))
}

var (
	saveAs      = regexp.MustCompile("Save this as\\s`([^`]+)`:\\s+```\\w+\n$")
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func readPage(t *testing.T, path string) *page {
	p := &page{path: path}
	source := []byte(read(t, path))
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(words), " ", "-"))
		case *ast.Link:
			p.links = append(p.links, link{string(node.Destination), node.Parent().Kind().String() == "TableCell"})
		case *ast.Image:
			p.links = append(p.links, link{target: string(node.Destination)})
		case *ast.FencedCodeBlock:
			before := string(source[:node.Lines().At(0).Start])
			b := block{
				line:     strings.Count(before, "\n"),
				language: string(node.Language(source)),
				text:     string(node.Lines().Value(source)),
			}
			if match := saveAs.FindStringSubmatch(before); match != nil {
				b.saveAs = match[1]
			}
			p.blocks = append(p.blocks, b)
		case *ast.CodeBlock:
			t.Errorf("%s has an indented block; fence it, and name its language:\n%s", path, node.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}
