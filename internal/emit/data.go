package emit

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/runtime"
)

// plainData writes a value of package runtime or spec as a Go expression. It
// uses reflection, so that a field added there cannot be left out here.
func (g *generator) plainData(v reflect.Value) *jen.Statement {
	switch value := v.Interface().(type) {
	case runtime.Hint:
		return g.runtime("Hint" + camel(strconv.FormatBool(value == runtime.HintTrue)))
	case runtime.TaskMode:
		g.needsV2()
		return g.runtime("Task" + camel(string(value)))
	case time.Duration:
		return g.duration(value)
	case []string:
		return g.stringList(value)
	}
	switch v.Kind() {
	case reflect.String:
		return textLiteral(v.String())
	case reflect.Bool:
		return g.predeclared(strconv.FormatBool(v.Bool()))
	case reflect.Int, reflect.Int64:
		return jen.Id(strconv.FormatInt(v.Int(), 10))
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return jen.Op("&").Add(g.plainData(v.Elem()))
		}
		return g.predeclared("new").Call(g.plainData(v.Elem()))
	case reflect.Struct:
		return g.library(v.Type().PkgPath(), v.Type().Name()).Add(g.plainFields(v))
	}
	elements := make([]jen.Code, v.Len())
	for i := range elements {
		elements[i] = g.plainFields(v.Index(i))
	}
	return jen.Index().Add(g.library(v.Type().Elem().PkgPath(), v.Type().Elem().Name())).Add(onLines(elements...))
}

// structFields writes the fields of a struct that are not zero. A field named
// in written gets that expression in place of its value.
func (g *generator) structFields(v reflect.Value, written map[string]jen.Code) fields {
	var f fields
	for field, value := range v.Fields() {
		switch {
		case value.IsZero():
		case written[field.Name] != nil:
			f.add(field.Name, written[field.Name])
		case field.Name == "Description":
			f.add(field.Name, proseLiteral(value.String()))
		default:
			f.add(field.Name, g.plainData(value))
		}
	}
	return f
}

// plainFields writes a struct's braces. A struct that can hold a list of
// structs, or that has a text of several lines, gets a line for each field.
func (g *generator) plainFields(v reflect.Value) *jen.Statement {
	f := g.structFields(v, nil)
	for field, value := range v.Fields() {
		holdsStructs := field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct
		if holdsStructs || value.Kind() == reflect.String && strings.Contains(value.String(), "\n") {
			return onLines(f...)
		}
	}
	return jen.Values(f...)
}

// textLiteral gives each line of a text a line of its own, so that editing one is a one-line diff.
func textLiteral(text string) *jen.Statement {
	if text == "" {
		return stringLiteral(text)
	}
	return concatenation(mapped(slices.Collect(strings.Lines(text)), stringLiteral))
}

func (g *generator) duration(d time.Duration) *jen.Statement {
	unit, name := time.Nanosecond, "Nanosecond"
	switch {
	case d%time.Second == 0:
		unit, name = time.Second, "Second"
	case d%time.Millisecond == 0:
		unit, name = time.Millisecond, "Millisecond"
	}
	return jen.Id(strconv.FormatInt(int64(d/unit), 10)).Op("*").Add(g.library("time", name))
}
