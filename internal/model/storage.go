package model

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// storage reads and writes one field of Keywords as JSON. Copies of a Type
// share slices and pointers, so add replaces them and never writes through them.
type storage interface {
	get() []*jsontree.Value
	add(*jsontree.Value)
}

// Which of two limits is the tighter one, as the result of comparing the new limit with the old.
const (
	keepLarger  = 1
	keepSmaller = -1
)

type valueField struct{ value **jsontree.Value }

func (f valueField) get() []*jsontree.Value {
	if *f.value == nil {
		return nil
	}
	return []*jsontree.Value{*f.value}
}

func (f valueField) add(value *jsontree.Value) { *f.value = value }

type boundField struct {
	bound **jsontree.Value
	keep  int
}

func (f boundField) get() []*jsontree.Value { return valueField{f.bound}.get() }

func (f boundField) add(value *jsontree.Value) {
	if *f.bound == nil || value.Rat().Cmp((*f.bound).Rat()) == f.keep {
		*f.bound = value
	}
}

type countField struct {
	count **int
	keep  int
}

func (f countField) get() []*jsontree.Value {
	if *f.count == nil {
		return nil
	}
	return []*jsontree.Value{jsontree.NewInt(**f.count)}
}

func (f countField) add(value *jsontree.Value) {
	if n, _ := value.Int(); *f.count == nil || (n-**f.count)*f.keep > 0 {
		*f.count = &n
	}
}

type textField struct{ text *string }

func (f textField) get() []*jsontree.Value {
	if *f.text == "" {
		return nil
	}
	return []*jsontree.Value{jsontree.NewString(*f.text)}
}

func (f textField) add(value *jsontree.Value) { *f.text = value.Text() }

type flagField struct {
	flag    *bool
	staysOn bool // a field cannot turn off what its type has turned on
}

func (f flagField) get() []*jsontree.Value {
	if !*f.flag {
		return nil
	}
	return []*jsontree.Value{jsontree.NewBool(true)}
}

func (f flagField) add(value *jsontree.Value) { *f.flag = value.IsTrue() || f.staysOn && *f.flag }

// arrayField holds a keyword whose one value is an array, such as enum.
type arrayField struct{ items *[]*jsontree.Value }

func (f arrayField) get() []*jsontree.Value {
	if *f.items == nil {
		return nil
	}
	return []*jsontree.Value{jsontree.NewArray(*f.items...)}
}

func (f arrayField) add(value *jsontree.Value) { *f.items = value.Items() }

// repeatedField holds a keyword that can be given several times.
type repeatedField struct{ values *[]*jsontree.Value }

func (f repeatedField) get() []*jsontree.Value { return *f.values }

func (f repeatedField) add(value *jsontree.Value) {
	if !slices.ContainsFunc(*f.values, value.Equal) {
		*f.values = append(slices.Clip(*f.values), value)
	}
}

type repeatedTextField struct{ texts *[]string }

func (f repeatedTextField) get() []*jsontree.Value {
	var values []*jsontree.Value
	for _, text := range *f.texts {
		values = append(values, jsontree.NewString(text))
	}
	return values
}

func (f repeatedTextField) add(value *jsontree.Value) {
	if !slices.Contains(*f.texts, value.Text()) {
		*f.texts = append(slices.Clip(*f.texts), value.Text())
	}
}
