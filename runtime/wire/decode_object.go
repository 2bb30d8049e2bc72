package wire

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Field is a declared key of an object.
type Field struct {
	Name     string
	Required bool
	// Null is set if null is a valid value of the field. Otherwise null means that it is absent.
	Null bool
	// Default is the JSON that is decoded if the key is absent.
	Default string
	// NotEmpty is set on an optional field for which "" is not a value. A
	// lenient decoder then reads "" as absent.
	NotEmpty bool
	// NotString is NotEmpty for a field for which no string is a value, so that
	// "null" means absent too.
	NotString bool
	// Alias is another key for the field, which a lenient decoder accepts.
	Alias string
	// Oneof names a group of fields of which at most one may have a value.
	Oneof string
}

const (
	missing   = "is required, but is missing"
	duplicate = "appears twice; send it once"
)

// presence records what has been read so far for one declared key.
type presence uint8

const (
	keySeen    presence = 1 << iota
	valueGiven          // the key was seen, with a value that does not mean absent
	misspelled          // a near miss has been noted
)

// nearMiss is a key that differs from a declared one only in _, - and letter case,
// such as dryRun for dry_run. It is an error only if the declared key is absent.
type nearMiss struct {
	field int
	key   string
}

// Object steps through the declared keys of a JSON object, then through the
// defaults of those that were absent.
type Object struct {
	// Key is the field whose value the caller must decode next.
	Key string

	d             *Decoder
	fields        []Field
	frame         frame
	unknown       jsonscan.KeySet
	discriminator string
	presenceBase  int
	nearMissBase  int
	// next is the field most likely to come next. While defaults are filled, it is the next field to check.
	next int
	// given counts the fields that have a value.
	given  int
	closed bool
	// extensible is set if the caller decodes unknown keys too.
	extensible bool
	phase      phase
	// end is the place after the closing brace, while defaults are read.
	end jsonscan.Mark
}

type phase uint8

const (
	notOpen phase = iota
	reading
	fillingDefaults
	complete // closed, with no field absent
)

// Object starts reading an object. Unknown keys are ignored, unless they look like a misspelled field.
func (d *Decoder) Object(fields []Field) (o Object) {
	o.d, o.fields, o.discriminator = d, fields, d.discriminator
	o.unknown, o.presenceBase, o.nearMissBase = d.in.NewKeys(), len(d.presence), len(d.nearMisses)
	if !d.counted {
		d.spend(len(fields) * guessedFieldBytes)
	}
	d.discriminator, d.counted = "", false
	if d.openObject(&o.frame) {
		o.phase = reading
		d.presence = append(d.presence, make([]presence, len(fields))...)
	}
	return o
}

// ClosedObject starts reading an object whose unknown keys are refused, except
// for those that start with an underscore, which hosts add by themselves.
func (d *Decoder) ClosedObject(fields []Field) Object {
	o := d.Object(fields)
	o.closed = true
	return o
}

// Next reports whether there is another field to decode.
func (o *Object) Next() bool {
	if o.phase == reading {
		if o.nextKey() {
			return true
		}
		if o.given == len(o.fields) {
			o.phase = complete
			return false
		}
		o.phase, o.next, o.end = fillingDefaults, 0, o.d.in.Mark
	}
	return o.phase == fillingDefaults && o.nextDefault()
}

// Value ends the object, once Next is false.
func (o *Object) Value() Value {
	if o.phase == notOpen {
		return Value{}
	}
	d := o.d
	if o.phase == fillingDefaults {
		d.in.Rewind(o.end)
	}
	d.in.DropKeys(o.unknown)
	d.presence, d.nearMisses = d.presence[:o.presenceBase], d.nearMisses[:o.nearMissBase]
	return d.close(&o.frame)
}

func (o *Object) nextKey() bool {
	d := o.d
	for d.running() {
		if d.in.EndObject() {
			break
		}
		key, ok := d.in.PlainKey(), true
		if key == nil {
			key, ok = d.in.Key()
		}
		if !ok {
			break
		}
		// Keys nearly always come in the order of the schema.
		i := o.next
		if i == len(o.fields) || o.fields[i].Name != string(key) {
			i = o.find(key)
		}
		if i < 0 {
			if o.readUnknown(key) {
				return true
			}
			continue
		}
		field, state := &o.fields[i], &d.presence[o.presenceBase+i]
		o.Key, o.next, d.top().key = field.Name, i+1, field.Name
		if *state&keySeen != 0 {
			d.fail(duplicate)
			d.in.Raw()
			continue
		}
		*state |= keySeen
		if field.Required || d.strict || !d.skipPlaceholder(field) {
			if field.Oneof != "" && o.breaksOneof(field) {
				continue
			}
			*state |= valueGiven
			o.given++
			return true
		}
	}
	return false
}

func (o *Object) find(key []byte) int {
	for i := range o.fields {
		if o.fields[i].Name == string(key) {
			return i
		}
	}
	return o.findAlias(key)
}

// readUnknown reports whether the caller must decode the value of an unknown key. If not, it skips the value.
func (o *Object) readUnknown(rawKey []byte) bool {
	d, key := o.d, o.d.newString(rawKey)
	d.top().key = key
	switch {
	case !d.in.AddKey(&o.unknown, rawKey):
		d.fail(duplicate)
	case o.extensible && o.isExtra(key):
		if !o.refuseNearMiss(key) {
			o.Key = key
			return true
		}
	case isInjected(key) || key == o.discriminator && key != "":
	case !d.strict && d.in.Kind() == jsonscan.Null && !o.missesNullable(key):
		// A host in a strict mode sends null for the keys of a union's other variants.
	case o.refuseNearMiss(key):
	case o.closed:
		d.fail("is not a known key; " + o.knownKeys())
	}
	d.in.Unique()
	return false
}

// knownKeys lists the keys for an error message. It includes a variant's
// discriminator, because a caller would otherwise leave that out when it retries.
func (o *Object) knownKeys() string {
	fields := o.fields
	if o.discriminator != "" && o.find([]byte(o.discriminator)) < 0 {
		fields = append([]Field{{Name: o.discriminator}}, fields...)
	}
	if len(fields) == 0 {
		return "there are none"
	}
	return "the keys are " + quotedList(fields, func(f Field) string { return f.Name })
}

// isInjected reports whether a key is of the form that hosts add by themselves.
func isInjected(key string) bool { return strings.HasPrefix(key, "_") }

// missesNullable reports whether key is a near miss of a field for which null is a value.
func (o *Object) missesNullable(key string) bool {
	return slices.ContainsFunc(o.fields, func(f Field) bool { return f.Null && sameLetters(key, f.Name) })
}

// refuseNearMiss reports whether key is refused at once as a misspelling.
func (o *Object) refuseNearMiss(key string) bool {
	d := o.d
	if o.discriminator != "" && strings.EqualFold(key, o.discriminator) {
		d.fail(didYouMean(o.discriminator))
		return true
	}
	for i, field := range o.fields {
		if strings.EqualFold(key, field.Name) || o.closed && sameLetters(key, field.Name) {
			d.presence[o.presenceBase+i] |= misspelled
			d.fail(didYouMean(field.Name))
			return true
		}
	}
	for i, field := range o.fields {
		if state := &d.presence[o.presenceBase+i]; *state&misspelled == 0 && sameLetters(key, field.Name) {
			*state |= misspelled
			d.nearMisses = append(d.nearMisses, nearMiss{i, key})
		}
	}
	return false
}

func didYouMean(name string) string { return "is not a known key; did you mean " + quote(name) + "?" }

// sameLetters compares two keys, ignoring letter case, _ and -.
func sameLetters(a, b string) bool {
	for {
		a, b = trimSeparators(a), trimSeparators(b)
		if a == "" || b == "" {
			return a == b
		}
		first, firstSize := utf8.DecodeRuneInString(a)
		second, secondSize := utf8.DecodeRuneInString(b)
		if unicode.ToLower(first) != unicode.ToLower(second) {
			return false
		}
		a, b = a[firstSize:], b[secondSize:]
	}
}

func trimSeparators(key string) string {
	for key != "" && (key[0] == '_' || key[0] == '-') {
		key = key[1:]
	}
	return key
}

// nextDefault finds the next absent field that has a default, and puts the scanner
// at that default. On the way, it records a problem for each missing required field.
func (o *Object) nextDefault() bool {
	d := o.d
	for ; o.next < len(o.fields) && d.running(); o.next++ {
		field, state := &o.fields[o.next], d.presence[o.presenceBase+o.next]
		switch {
		case state&valueGiven != 0:
		case state&misspelled != 0:
			o.reportNearMisses()
		case field.Required:
			d.top().key = field.Name
			d.fail(missing)
		case field.Default != "":
			o.Key, o.next, d.top().key = field.Name, o.next+1, field.Name
			d.enterDefault(o.end, field.Default)
			return true
		}
	}
	return false
}

func (o *Object) reportNearMisses() {
	for _, miss := range o.d.nearMisses[o.nearMissBase:] {
		if miss.field == o.next {
			o.d.top().key = miss.key
			o.d.fail(didYouMean(o.fields[o.next].Name))
		}
	}
}

// DecodeMap reads an object. An empty one gives a map that is not nil.
//
// Some hosts add keys that start with an underscore to a call's arguments. If
// the map is the whole arguments object, a lenient decoder drops such an entry
// when it is invalid for the map.
func DecodeMap[M ~map[K]V, K comparable, V any](
	d *Decoder, v *M, decodeKey func(*Decoder, *K) Value, decodeValue func(*Decoder, *V) Value,
) Value {
	var f frame
	cost := costOfMap[K, V]()
	if !d.spend(cost.empty) || !d.openObject(&f) {
		return Value{}
	}
	*v = M{}
	var entry, empty struct {
		key   K
		value V
	}
	for n := 0; d.running() && d.in.NextKey(); n++ {
		atKey := d.in.Mark
		d.top().key = d.newString(d.in.Text())
		d.in.Rewind(atKey)

		if !d.spend(cost.entry(n)) {
			break
		}
		entry = empty
		failures, droppable := d.failures, len(d.path) == 1 && !d.strict && isInjected(d.top().key)
		keyIsValid := decodeKey(d, &entry.key).t != nil
		if _, seen := (*v)[entry.key]; seen && keyIsValid {
			d.fail(duplicate)
			droppable = false
		}
		d.in.Colon()
		outer := d.inInjectedKey
		d.inInjectedKey, d.counted = outer || droppable, sizeOf[V]() > interfaceBytes
		decodeValue(d, &entry.value)
		d.inInjectedKey, d.counted = outer, false
		switch {
		case droppable && d.failures > failures && d.in.Err() == nil:
			d.failures, d.problems = failures, d.problems[:failures]
		case keyIsValid:
			(*v)[entry.key] = entry.value
		}
	}
	return d.close(&f)
}
