package run

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// The methods in this file write a value into a query, a header or a form. None
// of those can express null, so they skip a null as they skip an absent value.

// AddToQuery sets a query parameter. A list is joined by commas, or with explode it repeats the key.
func (v Value) AddToQuery(query url.Values, name string, explode bool) error {
	if !v.isFlat() {
		return errors.New("is sent in a URL's query, so it can hold only strings, numbers and booleans")
	}
	return v.AddToForm(query, name, explode)
}

// AddToHeader sets a header. A list is joined by commas.
func (v Value) AddToHeader(header map[string]string, name string) error {
	if !v.isFlat() {
		return errors.New("is sent in a header, so it can hold only strings, numbers and booleans")
	}
	texts, err := v.texts(false)
	for _, text := range texts {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return errors.New("is sent in a header, so it cannot contain a line break or another control character")
		}
		header[name] = text
	}
	return err
}

// AddToForm sets a field of a form. It is like AddToQuery, but writes an object as JSON text.
func (v Value) AddToForm(form url.Values, name string, explode bool) error {
	texts, err := v.texts(explode)
	if len(texts) > 0 {
		form[name] = texts
	}
	return err
}

// Form encodes an object as a form, with a field for each member.
func (v Value) Form(explode bool) ([]byte, error) {
	if v.Kind != spec.Object {
		return nil, errors.New("is sent as a form, so it must be an object")
	}
	form := url.Values{}
	for _, m := range Members([]byte(v.Text)) {
		if err := m.Value.AddToForm(form, m.Name, explode); err != nil {
			return nil, fmt.Errorf("%q %w", m.Name, err)
		}
	}
	return []byte(form.Encode()), nil
}

// isFlat reports whether v has no object in it, and no list or null inside a list.
func (v Value) isFlat() bool {
	return v.Kind != spec.Object && !slices.ContainsFunc(v.Items, func(item Value) bool { return !item.IsScalar() })
}

// texts returns the text to send for each repetition of v's key.
func (v Value) texts(explode bool) ([]string, error) {
	switch {
	case v.Kind == "":
		return nil, nil
	case v.Kind != spec.Array:
		return []string{v.Text}, nil
	case !explode && !v.isFlat():
		return []string{string(v.AppendJSON(nil))}, nil
	}
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = item.Text
		if !item.IsScalar() {
			texts[i] = string(item.AppendJSON(nil))
		}
		if !explode && strings.Contains(item.Text, ",") {
			return nil, errors.New("is joined by commas, so no item can contain one")
		}
	}
	if explode {
		return texts, nil
	}
	return []string{strings.Join(texts, ",")}, nil
}
