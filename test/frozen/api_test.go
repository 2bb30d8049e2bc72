package frozen

import (
	"errors"
	"flag"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "add new exported names to "+apiFile)

const apiFile = "testdata/api.txt"

func TestTheAPIOnlyGrows(t *testing.T) {
	list, err := os.ReadFile(apiFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised, exported := slices.Collect(strings.Lines(string(list))), exportedAPI(t)
	if lost := without(promised, exported); lost != "" {
		t.Fatalf("these released names were removed or changed:\n%s", lost)
	}
	if *update {
		testenv.Write(t, ".", map[string]string{apiFile: strings.Join(exported, "")})
	} else if added := without(exported, promised); added != "" {
		t.Errorf("these are new; unexport them, or add them to the permanent API with -update:\n%s", added)
	}
}

func without(lines, others []string) string {
	rest := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	return strings.Join(rest, "")
}

// exportedAPI returns a sorted line for each name, field and method.
func exportedAPI(t *testing.T) []string {
	config := &packages.Config{Context: t.Context(), Dir: testenv.Root(), Mode: packages.NeedName | packages.NeedTypes}
	// Unlike ./runtime/..., this pattern also matches the nested modules of the workspace.
	loaded, err := packages.Load(config, testenv.ModulePath+"/runtime/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the runtime: %v", err)
	}
	var lines []string
	for _, pkg := range loaded {
		if strings.Contains(pkg.PkgPath+"/", "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() {
				for _, fact := range describe(object) {
					lines = append(lines, strings.TrimPrefix(pkg.PkgPath, testenv.ModulePath+"/")+"."+name+fact+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", typeString(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{" var " + typeString(object.Type())}
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok {
			return append(shape(named), methods(named)...)
		}
		return []string{" type = " + typeString(types.Unalias(object.Type()))}
	}
	return []string{" " + typeString(object.Type())}
}

// shape describes a type. A struct gets a line for each field, so that fields can be
// added. An interface gets a single line, because a new method would break its implementations.
func shape(named *types.Named) []string {
	head := " type" + typeParameters(named.TypeParams()) + " "
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		facts := []string{head + "struct"}
		for field := range underlying.Fields() {
			if field.Exported() {
				facts = append(facts, "."+field.Name()+" field "+typeString(field.Type()))
			}
		}
		// Users may compare a struct of plain data with ==, which a new slice or func field would break.
		if allExported := len(facts) == 1+underlying.NumFields(); allExported && types.Comparable(named) {
			facts = append(facts, " comparable")
		}
		return facts
	case *types.Interface:
		var names []string
		for method := range underlying.Methods() {
			if !method.Exported() {
				return []string{head + "sealed interface"}
			}
			names = append(names, method.Name())
		}
		return []string{head + "interface{" + strings.Join(names, "; ") + "}"}
	default:
		return []string{head + typeString(underlying)}
	}
}

func methods(named *types.Named) (facts []string) {
	for receiver, set := range map[string]types.Type{"value": named, "pointer": types.NewPointer(named)} {
		for method := range types.NewMethodSet(set).Methods() {
			if object := method.Obj(); object.Exported() {
				facts = append(facts, "."+object.Name()+" "+receiver+" "+typeString(object.Type()))
			}
		}
	}
	return facts
}

// typeString formats a type. It leaves out parameter names, since renaming one breaks no caller.
func typeString(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple, variadic bool) string {
		var parts []string
		for variable := range tuple.Variables() {
			parts = append(parts, typeString(variable.Type()))
		}
		if last := len(parts) - 1; variadic {
			parts[last] = "..." + strings.TrimPrefix(parts[last], "[]")
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return "func" + typeParameters(signature.TypeParams()) + list(signature.Params(), signature.Variadic()) +
		strings.TrimSuffix(" "+list(signature.Results(), false), " ()")
}

func typeParameters(list *types.TypeParamList) string {
	var parts []string
	for parameter := range list.TypeParams() {
		parts = append(parts, parameter.Obj().Name()+" "+typeString(parameter.Constraint().Underlying()))
	}
	return strings.TrimSuffix("["+strings.Join(parts, ", ")+"]", "[]")
}
