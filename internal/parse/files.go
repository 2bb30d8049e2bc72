package parse

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/module"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/text"
)

// locate returns the path of the regular file that an argument names, or "" after reporting why not.
func (p *parser) locate(arg *directive.Arg) string {
	name := arg.Text()
	if path.IsAbs(name) || filepath.IsAbs(name) || strings.Contains(name, `\`) {
		p.diags.Errorf(arg.Pos, "%s=%s would not be found on another machine; "+
			"give a path relative to the package's folder, with forward slashes", arg.Key, arg.Raw)
		return ""
	}
	file := filepath.Join(p.pkg.Dir, filepath.FromSlash(name))
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.diags.Errorf(arg.Pos, "%s does not exist; %s", name, adviseFile(file))
	case err != nil:
		p.reportUnreadable(arg, err)
	case !info.Mode().IsRegular():
		p.diags.Errorf(arg.Pos, "%s is not a regular file; name one file", name)
	default:
		return file
	}
	return ""
}

func (p *parser) reportUnreadable(arg *directive.Arg, err error) {
	p.diags.Errorf(arg.Pos, "cannot read %s: %v", arg.Text(), errors.Unwrap(err))
}

func adviseFile(missing string) string {
	entries, _ := os.ReadDir(filepath.Dir(missing))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return diag.SuggestOr(filepath.Base(missing), names, "give a path relative to the package's folder")
}

// readDocFile returns a description file as clean text, however it was saved.
func (p *parser) readDocFile(arg *directive.Arg) string {
	file := p.locate(arg)
	if file == "" {
		return ""
	}
	content, err := os.ReadFile(file)
	if err != nil {
		p.reportUnreadable(arg, err)
		return ""
	}
	doc := text.WithLF(string(text.ToUTF8(content)))
	doc = strings.TrimLeft(strings.TrimRightFunc(doc, unicode.IsSpace), "\n")
	switch {
	case !utf8.ValidString(doc) || strings.ContainsRune(doc, 0):
		p.diags.Errorf(arg.Pos, "%s is neither UTF-8 nor UTF-16; save it as UTF-8", arg.Text())
	case doc == "":
		p.diags.Errorf(arg.Pos, "%s is empty; write the description in it", arg.Text())
	}
	return doc
}

func (p *parser) readConfig(d *directive.Directive) {
	if arg := p.require(d, "file", "tools.toml"); arg != nil {
		p.out.ConfigFile, p.out.ConfigPos = p.locate(arg), d.Pos
	}
}

// embeddable returns the name by which go:embed takes a file, or "" after reporting why it cannot.
func (p *parser) embeddable(arg *directive.Arg) string {
	if p.locate(arg) == "" {
		return ""
	}
	name := path.Clean(arg.Text())
	if problem := embedProblem(p.pkg.Dir, name); problem != "" {
		p.diags.Errorf(arg.Pos, "%s cannot be embedded: %s", arg.Text(), problem)
		return ""
	}
	return name
}

func embedProblem(dir, name string) string {
	if !fs.ValidPath(name) {
		return "it is outside the package's folder; move it in"
	}
	if module.CheckFilePath(name) != nil || strings.Contains(name, "[") || strings.HasPrefix(name, "all:") {
		return "go:embed refuses its name; use letters, digits and plain punctuation"
	}
	for ; name != "."; name = path.Dir(name) {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if info, err := os.Lstat(file); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return name + " is a symbolic link; use a copy"
		}
		if _, err := os.Stat(filepath.Join(file, "go.mod")); err == nil {
			return name + " is another module; move the file out of it"
		}
		if slices.Contains([]string{".bzr", ".git", ".hg", ".svn"}, path.Base(name)) {
			return name + " is left out of modules; move the file out of it"
		}
	}
	return ""
}

const (
	mimeText   = "text/plain"
	mimeJSON   = "application/json"
	mimeBinary = "application/octet-stream"
	mimeHTML   = "text/html"
)

// mimeTypes is used in place of package mime, whose answers differ from machine to machine.
var mimeTypes = map[string]string{
	".css": "text/css", ".csv": "text/csv", ".gif": "image/gif", ".htm": mimeHTML, ".html": mimeHTML,
	".jpeg": "image/jpeg", ".jpg": "image/jpeg", ".js": "text/javascript", ".json": mimeJSON,
	".markdown": "text/markdown", ".md": "text/markdown", ".mp3": "audio/mpeg", ".pdf": "application/pdf",
	".png": "image/png", ".svg": "image/svg+xml", ".txt": mimeText, ".wav": "audio/wav", ".webp": "image/webp",
	".xml": "application/xml", ".yaml": "application/yaml", ".yml": "application/yaml",
}

func mimeOfFile(file string) string {
	if known := mimeTypes[strings.ToLower(filepath.Ext(file))]; known != "" {
		return known
	}
	if content, err := os.ReadFile(file); err == nil && utf8.Valid(content) && !slices.Contains(content, 0) {
		return mimeText
	}
	return mimeBinary
}
