package declared

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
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
		{"return [typeof require, typeof process, typeof fetch, typeof setTimeout].join()",
			`"undefined,undefined,undefined,undefined"`, nil},
		{"return ['ab'.repeat(2), '1'.padStart(2, '0'), Array(2).fill(0), Array.from('ab'), /(?<=a)b/.test('ab')]",
			`["abab","01",[0,0],["a","b"],true]`, nil},
		{`return JSON.parse('["\\"' + '['.repeat(2000) + '", 2]', (k, v) => typeof v == 'string' ? v.length : v)`, `[2001,2]`, nil},
		{"const r = new RegExp('A', 'gi'); return [r instanceof RegExp, /a/ instanceof RegExp, 'aba'.replace(r, '-'), 'ab'.split(RegExp('a')), 'ab'.search('b'), [...'aa'.matchAll(r)].length]",
			`[true,true,"-b-",["","b"],1,2]`, nil},
		{"return (await api.get('/items/{id}', {id: 'a b', q: 'x&y', no: null})).items",
			`[1,2]`, []string{"GET /v1/items/a%20b?q=x%26y"}},
		{"await Promise.all([api.post('/a', {n: [1]}), api.put('/a', [1]), api.patch('/{id}', {id: 1, n: 2}), api.delete('/{id}', {id: 1}), api.head('/a', {n: 1})])", `null`,
			[]string{`POST /v1/a {"n":[1]}`, `PUT /v1/a [1]`, `PATCH /v1/1 {"n":2}`, `DELETE /v1/1`, `HEAD /v1/a?n=1`}},
		{"return [{}, '{}', new (class {})(), Object.create(null), new Date(0), [...new Set('aa')], Object.assign(new Map(), {toJSON: () => 1})]",
			`[{},"{}",{},{},"1970-01-01T00:00:00.000Z",["a"],1]`, nil},
		{"return [(1.5).toLocaleString(), 'a'.localeCompare('B', 'en'), new Date(2030, 0, 31).toLocaleDateString('en-US')]",
			`["1.5",-1,"01/31/2030"]`, nil},
		{"return await Promise.allSettled([api.get('/missing')])",
			`[{"status":"rejected","reason":"Error: api.get: the backend answered 404 Not Found: 404 page not found"}]`,
			[]string{"GET /v1/missing"}},
		{"try { await api.get('/missing') } catch (e) { return e.message }",
			`"api.get: the backend answered 404 Not Found: 404 page not found"`, []string{"GET /v1/missing"}},
	} {
		declaration := scriptTool(c.script, `name = "limit", type = "integer", default = 5`, `name = "absent"`)
		s := serve(t, m.backend("")+declaration, declared.Options{})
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
		{"return (1234.5).toLocaleString('en-US')", "scripts have no Intl; use toFixed", 0},
		{"return (1234.5).toLocaleString(undefined, {minimumFractionDigits: 2})", "scripts have no Intl", 0},
		{"return 1234n.toLocaleString('de')", "scripts have no Intl", 0},
		{"return [1234.5].toLocaleString('de')", "scripts have no Intl", 0},
		{"return new Date(0).toLocaleString('en-US', {timeZone: 'Asia/Tokyo'})", "scripts have no Intl; use toISOString", 0},
		{"return new Date(0).toLocaleDateString('de-DE')", "scripts have no Intl", 0},
		{"return 'a2'.localeCompare('a10', undefined, {numeric: true})", "scripts have no Intl", 0},
		{"await api.get('/../admin')", `cannot have the segment ".."`, 0},
		{"await api.get('" + other.URL + "/a')", "cannot contain //", 0},
		{"await api.get('/{id}', {id: 'a/b'})", "cannot contain a slash", 0},
		{"await api.get('/{id}')", "has {id}", 0},
		{"await api.get('/a', {o: {}})", "only strings, numbers and booleans", 0},
		{"for (;;) try { await api.get('/a') } catch {}", "limit of 50 API calls", 50},
		{"const f = () => f(); try { f() } catch {}", "limit of 1000 nested calls", 0},
		{"const f = () => [1].map(f); f()", "limit of 1000 nested calls", 0},
		{"try { JSON.parse('['.repeat(2e6)) } catch {}", "the script was stopped", 0},
		{"new RegExp('('.repeat(1e6) + ')'.repeat(1e6))", "the script was stopped", 0},
		{"try { 'x'.repeat(1e9) } catch {}", "limit of 16 MiB", 0},
		{"'x'.repeat(1e12)", "the script ", 0},
		{"new Uint8Array(1e9).fill(1)", "limit of 16 MiB", 0},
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
		"return /^(?=a)(a+)+$/.test('a'.repeat(64) + 'b')",
	} {
		s := serve(t, m.backend("")+scriptTool("if (args.quick) return 1;\n"+script, `name = "quick", type = "boolean"`),
			declared.Options{ScriptTimeout: 50 * time.Millisecond})
		s.fails(t, "t", `{}`, "time limit of 50ms")
		if !eventually(func() bool { return s.call(t, "t", `{"quick":true}`).text == "1" }) {
			t.Errorf("%s: the server does not carry on", script)
		}
	}
}

func TestScriptsAreNotBlamedForEachOthersMemory(t *testing.T) {
	const scripts, items = 3, 150_000
	reply := "[" + strings.Repeat(`{"id":1234,"name":"abc"},`, items-1) + "{}]" // 3.75 MB
	var holding sync.WaitGroup
	holding.Add(scripts)
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if strings.HasSuffix(r.URL.Path, "items") {
			fmt.Fprint(w, reply)
			return
		}
		// Answer only once every script holds its list.
		holding.Done()
		holding.Wait()
	})
	script := scriptTool("const items = await api.get('/items'); await api.get('/others'); return items.length")
	s := serve(t, m.backend("http.timeout_seconds = 120")+script, declared.Options{ScriptTimeout: 2 * time.Minute})
	var calls sync.WaitGroup
	for range scripts {
		calls.Go(func() {
			if r, err := s.try(t.Context(), "t", `{}`); err != nil || r.text != fmt.Sprint(items) {
				t.Errorf("got %+v, %v", r, err)
				holding.Done()
			}
		})
	}
	calls.Wait()
}

func TestGarbageDoesNotCountAgainstAScript(t *testing.T) {
	const script = "let n = 0; for (let i = 0; i < 1000; i++) n += 'x'.repeat(1e5).length; return n"
	serve(t, newMock(t, nil).backend("")+scriptTool(script), declared.Options{MaxScriptBytes: 16 << 20}).
		want(t, "t", `{}`, "100000000")
}

func TestCallsWaitForAWorker(t *testing.T) {
	started, finish := make(chan bool, 2), make(chan bool)
	m := newMock(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		started <- true
		select {
		case <-finish:
		case <-r.Context().Done():
		}
	})
	s := serve(t, m.backend("")+scriptTool("await api.get('/a'); return 1"), declared.Options{MaxScriptWorkers: 1})
	var calls sync.WaitGroup
	for range 2 {
		calls.Go(func() {
			if r, err := s.try(t.Context(), "t", `{}`); err != nil || r.text != "1" {
				t.Errorf("got %+v, %v", r, err)
			}
		})
	}
	if !eventually(func() bool { return len(started) > 0 }) {
		t.Fatal("no script ran")
	}
	time.Sleep(200 * time.Millisecond) // time for a second script to start, if the limit is broken
	if len(started) != 1 {
		t.Error("two scripts ran at once")
	}
	close(finish)
	calls.Wait()
}

func TestAScriptsIntegersAreNeverRounded(t *testing.T) {
	declaration := scriptTool("return args", `name = "id", type = "integer"`, `name = "ids", type = "array"`)
	s := serve(t, newMock(t, nil).backend("")+declaration, declared.Options{})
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
