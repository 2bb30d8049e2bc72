package config

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const server = "server = { name = 'test', version = '1' }\n"

func check(text string) (*model.Config, diag.List) {
	config, problems := parse("tools.toml", text)
	_, more := compile.Package(&model.Package{Config: config})
	return config, append(problems, more...).Sorted("")
}

func TestEveryFaultComesInOneRun(t *testing.T) {
	const golden = "testdata/faults.txt"
	_, problems := check(testenv.Read(t, "testdata/faults.toml"))
	if *update {
		testenv.Write(t, ".", map[string]string{golden: problems.String()})
	}
	if diff := cmp.Diff(testenv.Read(t, golden), problems.String()); diff != "" {
		t.Error(diff)
	}
}

func TestMessages(t *testing.T) {
	const get = "[[tools]]\nname = 'a'\ndescription = 'A.'\nmethod = 'get'\n"
	for text, want := range map[string]string{
		"":                               "1:1: server.name is missing",
		server + "a = 1\na = 2":          "3:1: not valid TOML",
		server + "a = “b”":               "replace the curly quotes",
		server + "a =\u00a01":            "replace the invisible character",
		server + `a = "C:\data\shop.db"`: "in single quotes",
		server + "tools = [{name='a b', script='1'}]": "warning: hosts may refuse the name",
		server + "[[Tools]]":                          `did you mean tools?`,
		server + "database = {}":                      "database.type is missing",
		server + "tools = [{name='a', sql='1'}]":      "needs a [database] section",
		server + get:                                  "tools.path is missing",
		server + get + "path = '/a/{b'":               "has a brace",
		server + get + "path = '/a?b={b}'":            "query is fixed text",
		server + get + "path = '/a'\nparameters = [{name = 'o', type = 'object'}]":                  "cannot be an object",
		"[server]\nvalidation.strict = true\n[[tools]]\nscript = '1'\nparameters = [{name = 'a'}]":  "add max_length",
		server + "[backend]\nbase_url = 'http://a.invalid'\nauth = {type = 'bearer', tokn = 'a'}":   `did you mean token?`,
		server + "[backend]\nbase_url = 'http://a.invalid'\nauth = {type = 'none', token = 'a'}":    `4:24: unknown key`,
		server + "[backend]\nbase_url = 'http://a.invalid/${V}'":                                    "warning: backend.base_url is used as it is written",
		server + "resources = [{uri = 'docs://a'}, {uri = 'docs://a'}]":                             "2:41: ",
		server + "resources = [{uri = 'docs://a/{id}'}]":                                            "2:21: a declared resource has one URI",
		server + "resources = [{uri = 'docs://a b'}]":                                               "warning: hosts may refuse this URI: a URI cannot hold ' '; write %20",
		server + "resources = [{uri = 'schema'}]":                                                   "warning: hosts may refuse this URI: it has no scheme",
		server + "prompts = [{name = 'a', description = 'A.'}, {name = 'a', description = 'A.'}]":   "2:54: ",
		server + "[[tools]]\nscript = '1'\nname = 'a'\nparameters = [{name = 'a', pattern = '(?'}]": "5:38: ",
	} {
		if _, problems := check(text); !strings.Contains(problems.String(), want) {
			t.Errorf("%s\ngave %swant %s", text, problems, want)
		}
	}
}

func TestTheDefaultLengthLeavesRoomForAnEnum(t *testing.T) {
	const tool = "server = {name = 'a', version = '1', validation.default_max_length = 2}\n" +
		"backend.base_url = 'http://a.invalid'\n"
	const get = "[[tools]]\nname = 'a'\ndescription = 'A.'\nmethod = 'GET'\npath = '/a'\n[[tools.parameters]]\nname = 'p'\n"
	for keys, want := range map[string]int{
		`enum = ['a']`:                               2,
		`enum = ['a', 'äöü']`:                        3,
		`schema = '{"enum":["a","äöü"]}'`:            3,
		`schema = '{"anyOf":[{"const":"abcd"},{}]}'`: 4,
	} {
		config, problems := check(tool + get + keys)
		if problems.HasErrors() {
			t.Fatalf("%s: %s", keys, problems)
		}
		p := config.Spec.Tools[0].Params[0]
		if typed := p.Type.MaxLength; (typed == nil || *typed != want) && !strings.Contains(p.Schema, fmt.Sprint(`"maxLength":`, want)) {
			t.Errorf("%s: got %+v, want a maxLength of %d", keys, p, want)
		}
	}
}

func TestLiteralSecrets(t *testing.T) {
	const backend = "backend.base_url = 'https://a.invalid:8443/a@b'\nbackend."
	for text, want := range map[string]int{
		backend + `auth = {type = 'bearer', token = '${T}'}`:                             0,
		backend + `auth = {type = 'bearer', token = 'x'}`:                                1,
		backend + `auth = {type = 'basic', username = 'reader', password = 'env:P'}`:     0,
		backend + `auth = {type = 'basic', username = 'x', password = ''}`:               1,
		backend + `auth = {type = 'api_key', headers.A = 'x', query_params.b = 'x'}`:     2,
		backend + `http.default_headers = {Accept = 'a', X-Api-Key = 'x', cookie = 'x'}`: 2,
		`backend.base_url = 'https://reader:x@a.invalid'`:                                1,
		`backend.base_url = 'https://x@a.invalid'`:                                       1,
		`backend.base_url = 'https://a.invalid?api_key=x'`:                               1,
		`database = {type = 'postgres', url = 'postgres://reader@a.invalid:5432/a'}`:     0,
		`database = {type = 'postgres', url = 'postgres://reader:x@a.invalid/a'}`:        1,
		`database = {type = 'postgres', url = 'postgres://reader:x/y@a.invalid/a'}`:      1,
		`database = {type = 'postgres', url = 'host=a.invalid password = x'}`:            1,
		`database = {type = 'mysql', url = 'reader:/x@tcp(a.invalid)/a'}`:                1,
		`database = {type = 'sqlite', file_path = 'C:\a@b.db'}`:                          0,
		`database = {type = 'athena', url = 's3://a?secretAccessKey=x'}`:                 1,
		`tools = [{name = 'a', method = 'GET', path = '/a?api_key=x'}]`:                  1,
		backend + `http.default_headers = {X-Auth = 'x', X-Author = 'a'}`:                1,
		`code_mode.token_secret = 'x'`:                                                   0,
	} {
		if config, problems := check(server + text); problems.HasErrors() || len(config.LiteralSecrets) != want {
			t.Errorf("%s: want %d secrets, got\n%s%s", text, want, config.LiteralSecrets, problems)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	example := filepath.Join(testenv.Root(), "examples", "declared")
	clean := testenv.Read(t, filepath.Join(example, "tools.toml"))
	want, _ := Load(filepath.Join(example, "tools.toml"))
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":       string(wide),
		"letter case":  strings.NewReplacer(`"sqlite"`, `" SQLite "`, `"integer"`, `"Integer"`).Replace(clean),
	} {
		dir := t.TempDir()
		testenv.Write(t, dir, map[string]string{"tools.toml": text, "parts.sql": testenv.Read(t, filepath.Join(example, "parts.sql"))})
		got, problems := Load(filepath.Join(dir, "tools.toml"))
		if diff := cmp.Diff(want.Spec, got.Spec); diff != "" || len(problems) > 0 {
			t.Errorf("%s: %s%s", name, problems, diff)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tools.toml")
	for text, want := range map[string]string{
		"\n# caf\xe9":                           "line 2 is in another encoding",
		"```toml\n":                             "Markdown fence",
		strings.Repeat("#", MaxFileBytes+1):     "over the limit",
		"a = " + strings.Repeat("[", 1_000_000): "not valid TOML",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, problems := Load(path); !strings.Contains(problems.String(), want) {
			t.Errorf("got %.200s, want %s", problems, want)
		}
	}
}

// requestTool has the keys that shape a request and a result, and schemaTool has parameters with a JSON Schema.
const (
	requestTool = server + `backend.base_url = 'https://a.example'
[[tools]]
name = 'a'
description = 'A.'
title = 'A'
group = 'g'
scope = ['read']
timeout = '30s'
task = 'poll'
select = ['id', 'user.login']
budget = '40KiB'
method = 'post'
path = '/{id}'
body = 'form'
headers.X-A = 'b'
parameters = [
  {name = 'id', type = 'string', in = 'path', encode_slash = true},
  {name = 'b', type = 'array', items = {type = 'string'}, in = 'query', explode = true, wire_name = 'b[]'},
  {name = 'c', type = 'integer', in = 'header', wire_name = 'X-C'},
]`
	schemaTool = server + `backend.base_url = 'https://a.example'
[[tools]]
name = 'a'
description = 'A.'
method = 'put'
path = '/'
parameters = [
  {name = 'a', default = 'x', schema = '{"type":["string","null"],"pattern":"^\\w+$"}'},
  {name = 'b', schema = '{"$ref":"#/$defs/N","$defs":{"N":{"properties":{"n":{"$ref":"#/$defs/N"}}}}}'},
  {name = 'c/', schema = '{"items":{"oneOf":[{"$ref":"#"},{"$ref":"#/$defs/N"}]},"$defs":{"N":{"maximum":1e3}}}'},
]`
)

func FuzzConfig(f *testing.F) {
	for _, text := range []string{requestTool, schemaTool} {
		if _, problems := check(text); problems.HasErrors() {
			f.Fatal(problems)
		}
		f.Add(text)
	}
	f.Add(testenv.Read(f, "testdata/faults.toml"))
	f.Add(server + "database.type = 'mysql'\n[[tools]]\nname = 'a'\nsql = \"\\u00e9\\x41 :b\"\nparameters = [{name = 'a', type = 'object', default = {a = [1e3, 1979-05-27]}}]")
	f.Add(server + "[backend]\nbase_url = 'env:A'\nauth = {type = 'api_key', headers.a = '${B}'}\n[[tools]]\nname = 'a'\nmethod = 'put'\npath = '/{a}'")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "seed_file", "seed") // so that no file is read
		_, problems := check(text)
		for _, problem := range problems {
			if problem.File != "tools.toml" || problem.Line > strings.Count(text, "\n")+1 {
				t.Errorf("not in the file: %v", problem)
			}
		}
	})
}
