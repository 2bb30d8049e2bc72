package declared

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

func scriptTool(script string, params ...string) string {
	return tool("t", "script = '''\n"+script+"\n'''", params...)
}

func newItems(t *testing.T) *mock {
	return newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if strings.HasSuffix(r.URL.Path, "missing") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"items":[1,2]}`)
	})
}

func TestScripts(t *testing.T) {
	m := newItems(t)
	for _, c := range []struct {
		script, want string
		requests     []string
	}{
		{"args.limit", `null`, nil},
		{"return args // all of them", `{"limit":5}`, nil},
		{"globalThis.runs = (globalThis.runs ?? 0) + 1; Array.prototype.n = ([].n ?? 0) + 1; return [runs, [].n]", `[1,1]`, nil},
		{"return [typeof require, typeof process, typeof fetch, typeof setTimeout].join()", `"undefined,undefined,undefined,undefined"`, nil},
		{"return ['ab'.repeat(2), '1'.padStart(2, '0'), Array(2).fill(0), Array.from('ab'), /(?<=a)b/.test('ab')]", `["abab","01",[0,0],["a","b"],true]`, nil},
		{`return JSON.parse('["\\"' + '['.repeat(2000) + '", 2]', (k, v) => typeof v == 'string' ? v.length : v)`, `[2001,2]`, nil},
		{"const r = new RegExp('A', 'gi'); return [r instanceof RegExp, /a/ instanceof RegExp, 'aba'.replace(r, '-'), 'ab'.split(RegExp('a')), 'ab'.search('b'), [...'aa'.matchAll(r)].length]",
			`[true,true,"-b-",["","b"],1,2]`, nil},
		{"return (await api.get('/items/{id}', {id: 'a b', q: 'x&y', no: null})).items", `[1,2]`, []string{"GET /v1/items/a%20b?q=x%26y"}},
		{"await Promise.all([api.post('/a', {n: [1]}), api.put('/a', [1]), api.patch('/{id}', {id: 1, n: 2}), api.delete('/{id}', {id: 1}), api.head('/a', {n: 1})])", `null`,
			[]string{`POST /v1/a {"n":[1]}`, `PUT /v1/a [1]`, `PATCH /v1/1 {"n":2}`, `DELETE /v1/1`, `HEAD /v1/a?n=1`}},
		{"return [{}, '{}', new (class {})(), Object.create(null), new Date(0), [...new Set('aa')], Object.assign(new Map(), {toJSON: () => 1})]",
			`[{},"{}",{},{},"1970-01-01T00:00:00.000Z",["a"],1]`, nil},
		{"return await Promise.allSettled([api.get('/missing')])",
			`[{"status":"rejected","reason":"Error: api.get: the backend answered 404 Not Found: 404 page not found"}]`, []string{"GET /v1/missing"}},
		{"try { await api.get('/missing') } catch (e) { return e.message }", `"api.get: the backend answered 404 Not Found: 404 page not found"`, []string{"GET /v1/missing"}},
	} {
		s := serve(t, m.backend("")+scriptTool(c.script, `name = "limit", type = "integer", default = 5`, `name = "absent"`), declared.Options{})
		for range 2 {
			s.want(t, "t", `{}`, c.want)
			m.want(t, c.requests...)
		}
	}
}

func TestScriptFailures(t *testing.T) {
	m, other := newItems(t), newMock(t, nil)
	for _, c := range []struct {
		script, want string
		requests     int
	}{
		{"throw new Error('no such line')", "the script failed: Error: no such line", 0},
		{"throw {code: 7}", `the script failed: {"code":7}`, 0},
		{"return args.a.b", "TypeError", 0},
		{"const a = []; a.push(a); return a", "circular", 0},
		{"let a = []; for (let i = 0; i < 300; i++) a = [a]; return a", "nested", 0},
		{"await new Promise(() => {})", "nothing will settle", 0},
		{"api.post('/missing'); return 'done'", "404 Not Found", 1},
		{"return [1, 2].map(async id => await api.get('/{id}', {id}))", "use await Promise.all", 2},
		{"await api.post('/a', {owner: api.get('/b')})", "a promise has no JSON", 1},
		{"return new Map([['a', 1]])", "Map has no JSON", 0},
		{"return {tags: [new Set('ab')]}", "Set has no JSON", 0},
		{"return new Map([['a', 1]]).keys()", "Map Iterator has no JSON", 0},
		{"return (function* () {})()", "Generator has no JSON", 0},
		{"return /a/", "RegExp has no JSON", 0},
		{"await api.post('/a', {ids: new Set([1])})", "Set has no JSON", 0},
		{"await api.post('/a', {}, {headers: {'If-Match': '1'}})", "only a path and data", 0},
		{"await api.get('/../admin')", `cannot have the segment ".."`, 0},
		{"await api.get('" + other.URL + "/a')", "cannot contain //", 0},
		{"await api.get('/{id}', {id: 'a/b'})", "cannot contain a slash", 0},
		{"await api.get('/{id}')", "has {id}", 0},
		{"await api.get('/a', {o: {}})", "only strings, numbers and booleans", 0},
		{"for (;;) try { await api.get('/a') } catch {}", "limit of 50 API calls", 50},
		{"const f = () => f(); try { f() } catch {}", "limit of 1000 nested calls", 0},
		{"const f = () => [1].map(f); f()", "limit of 1000 nested calls", 0},
		{"try { JSON.parse('['.repeat(4e6)) } catch {}", "limit of 1000 levels of nesting", 0},
		{"new RegExp('('.repeat(2e6) + ')'.repeat(2e6))", "characters in a regular expression", 0},
		{"RegExp('a'.repeat(65537))", "characters in a regular expression", 0},
		{"'a'.match('a'.repeat(65537))", "characters in a regular expression", 0},
		{"try { 'x'.repeat(1e12) } catch {}", "limit of 16 MiB", 0},
		{"Array(4e9).fill(0)", "limit of 16 MiB", 0},
		{"[...Array(4e9)]", "limit of 16 MiB", 0},
		{"[...Array(4e9).keys()]", "limit of 16 MiB", 0},
		{"Array.from({length: 4e9})", "limit of 16 MiB", 0},
		{"const all = []; for (;;) all.push('x'.repeat(1e5))", "limit of 16 MiB", 0},
	} {
		r := serve(t, m.backend("")+scriptTool(c.script), declared.Options{MaxScriptBytes: 16 << 20}).call(t, "t", `{}`)
		if n := len(m.take()); !r.failed || !strings.Contains(r.text, c.want) || n != c.requests {
			t.Errorf("%s: got %+v after %d requests, want %q after %d", c.script, r, n, c.want, c.requests)
		}
	}
	other.want(t)
}

func TestScriptTimeLimit(t *testing.T) {
	m := newMock(t, func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() })
	for _, script := range []string{
		"while (true) {}",
		"for (;;) try { while (true) await 0 } catch {} finally { continue }",
		"try { await api.get('/stalled') } catch { return 'caught' }",
		"return { toJSON() { while (true) {} } }",
		"return /^(?=a)(a+)+$/.test('a'.repeat(23) + 'b')",
	} {
		s := serve(t, m.backend("")+scriptTool("if (args.quick) return 1;\n"+script, `name = "quick", type = "boolean"`),
			declared.Options{ScriptTimeout: 50 * time.Millisecond})
		s.fails(t, "t", `{}`, "time limit of 50ms")
		if !eventually(func() bool { return s.call(t, "t", `{"quick":true}`).text == "1" }) {
			t.Errorf("%s: the server does not carry on", script)
		}
	}
}

func TestAWaitingScriptIsNotBlamedForOthersMemory(t *testing.T) {
	var held []byte
	m := newMock(t, func(_ http.ResponseWriter, _ *http.Request, n int) {
		if n == 0 {
			held = make([]byte, 256<<20)
		}
		time.Sleep(50 * time.Millisecond) // for some samples
	})
	serve(t, m.backend("")+scriptTool("await api.get('/a'); await api.get('/b'); return 1"), declared.Options{MaxScriptBytes: 16 << 20}).
		want(t, "t", `{}`, "1")
	m.Close()
	runtime.KeepAlive(held)
}

func TestAScriptsIntegersAreNeverRounded(t *testing.T) {
	s := serve(t, newMock(t, nil).backend("")+scriptTool("return args", `name = "id", type = "integer"`, `name = "ids", type = "array"`), declared.Options{})
	s.want(t, "t", `{"id":9007199254740991}`, `{"id":9007199254740991}`)
	s.fails(t, "t", `{"id":9007199254740993}`, "$.id: a script cannot hold")
	s.fails(t, "t", `{"ids":[1,-9007199254740993]}`, "$.ids: a script cannot hold")
}

func TestScriptsTakeTheJSONThatJavaScriptDoes(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) { fmt.Fprint(w, r.FormValue("reply")) })
	s := serve(t, m.backend("")+scriptTool("return [await api.get('/a', args)]", `name = "reply"`), declared.Options{})
	for reply, want := range map[string]string{
		`{"a":1,"a":2}`:                    `[{"a":2}]`,
		`["\uD83D\uDE00\uD83D","\\ud83d"]`: `[["😀�","\\ud83d"]]`,
		`not JSON \ud83d`:                  `["not JSON \\ud83d"]`,
	} {
		s.want(t, "t", toJSON(map[string]string{"reply": reply}), want)
	}
	m.take()

	serve(t, m.backend("")+scriptTool("const cut = '😀😀'.slice(0, 3); await api.post('/a', {cut}); return cut"), declared.Options{}).
		want(t, "t", `{}`, `"😀�"`)
	m.want(t, `POST /v1/a {"cut":"😀�"}`)
}
