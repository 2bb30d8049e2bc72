package declared

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.yaml.in/yaml/v3"

	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func TestToolkitConfigsCompile(t *testing.T) {
	paths, err := filepath.Glob(testenv.Data(t, "pmcp", "*", "*.toml"))
	if err != nil || len(paths) < 9 {
		t.Fatalf("found %d configs: %v", len(paths), err)
	}
	for _, path := range paths {
		config, problems := serveconfig.Load(path, projection.Profiles()...)
		if problems.HasErrors() || len(config.Spec.Tools) == 0 || len(config.LiteralSecrets) > 0 {
			t.Errorf("%s:\n%s", path, problems)
		} else if n := strings.Count(problems.String(), "not served"); n != 1 {
			t.Errorf("%s: %d warnings of what is not served, want one", path, n)
		}
	}
}

func openToolkit(t *testing.T, path string, opts declared.Options) *server {
	t.Helper()
	s, err := openFile(t, testenv.Data(t, "pmcp", path), opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type step struct {
	Name      string
	Operation struct {
		Type, Tool, URI, Name string
		Arguments             map[string]any
	}
	Assertions []struct{ Type, Path, Value string }
}

// replay runs a scenario file's steps, except for those of code mode, and checks that there were that many.
func (s *server) replay(t *testing.T, path string, want int) {
	t.Helper()
	var scenario struct{ Steps []step }
	if err := yaml.Unmarshal([]byte(testenv.Read(t, testenv.Data(t, "pmcp", path))), &scenario); err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, step := range scenario.Steps {
		if strings.HasSuffix(step.Operation.Tool, "_code") {
			continue
		}
		ran++
		result, err := s.perform(t, step)
		if err != nil {
			t.Errorf("%s: %v", step.Name, err)
		}
		for _, a := range step.Assertions {
			holds := a.Type == "success" || a.Type == "contains" && strings.Contains(result, a.Value) ||
				a.Type == "exists" && strings.Contains(result, `"`+a.Path+`":[{`)
			if !holds {
				t.Errorf("%s: %+v does not hold of %.200s", step.Name, a, result)
			}
		}
	}
	if ran != want {
		t.Errorf("%d steps ran, want %d", ran, want)
	}
}

func (s *server) perform(t *testing.T, step step) (text string, err error) {
	var result any
	switch op := step.Operation; op.Type {
	case "tool_call":
		r := s.call(t, op.Tool, toJSON(op.Arguments))
		if r.failed {
			err = fmt.Errorf("failed: %s", r.text)
		}
		return r.text, err
	case "list_tools":
		result, err = s.ListTools(t.Context(), nil)
	case "list_resources":
		result, err = s.ListResources(t.Context(), nil)
	case "list_prompts":
		result, err = s.ListPrompts(t.Context(), nil)
	case "read_resource":
		result, err = s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: op.URI})
	case "get_prompt":
		result, err = s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: op.Name})
	default:
		err = fmt.Errorf("unknown operation %q", op.Type)
	}
	return toJSON(result), err
}

func TestLondonTubeScenario(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if strings.HasSuffix(r.URL.Path, "/Disruption") {
			fmt.Fprint(w, `[{"description":"Severe delays"}]`)
			return
		}
		fmt.Fprint(w, `[{"id":"victoria","name":"Victoria","lineStatuses":[{"statusSeverity":6}]},
			{"id":"central","name":"Central","lineStatuses":[{"statusSeverity":10}]}]`)
	})
	s := openToolkit(t, "http-fixtures/london-tube.toml", declared.Options{
		BaseURL: m.URL, LookupEnv: func(name string) (string, bool) { return "dummy", name == "TFL_APP_KEY" },
	})
	s.replay(t, "http-fixtures/london-tube-scenarios.yaml", 5)
	const status = "GET /Line/Mode/tube/Status?app_key=dummy"
	m.want(t, status, status, "GET /Line/victoria/Disruption?app_key=dummy")
}

func TestContosoScenario(t *testing.T) {
	var workbook struct{ Customers, Orders []map[string]any }
	if err := json.Unmarshal([]byte(testenv.Read(t,
		testenv.Data(t, "pmcp", "http-fixtures", "contoso-m365-workbook.json"))), &workbook); err != nil {
		t.Fatal(err)
	}
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.Header.Get("Authorization") != "Bearer user-1" ||
			!strings.HasSuffix(r.RequestURI, "/range(address='A2:D7')?$select=values") {
			http.Error(w, r.RequestURI, http.StatusBadRequest)
			return
		}
		sheet, columns := workbook.Customers, []string{"customer_id", "name", "segment", "region"}
		if strings.Contains(r.URL.Path, "/Orders/") {
			sheet, columns = workbook.Orders, []string{"order_id", "customer_id", "order_date", "amount"}
		}
		values := make([][]any, len(sheet))
		for i, row := range sheet {
			for _, column := range columns {
				values[i] = append(values[i], row[column])
			}
		}
		fmt.Fprintf(w, `{"values":%s}`, toJSON(values))
	})
	router := openToolkit(t, "http-fixtures/contoso-m365.toml",
		declared.Options{BaseURL: m.URL, AllowTokenPassthrough: true}).router
	serveHTTP(t, runtime.Options{}, router, "Bearer user-1").replay(t, "http-fixtures/contoso-m365-scenarios.yaml", 5)
}
