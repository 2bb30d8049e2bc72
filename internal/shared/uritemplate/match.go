package uritemplate

import "strings"

// A part is a variable or normalized literal text.
type part struct {
	text       string // the literal, or the variable's name
	isVariable bool
	stops      string // characters that the variable does not match
}

// A sequence is parts that must all match, in order.
type sequence []part

// Match returns the decoded values that expand to uri, in time linear in its
// length. If several sets of values fit, earlier variables take as much as they can.
// A query key that the template lacks, or one given twice, does not match.
func (t *Template) Match(uri string) (map[string]string, bool) {
	uri, ok := normalize(uri)
	if !ok {
		return nil, false
	}
	values := map[string]string{}
	if len(t.query) > 0 {
		head, query, fragment := t.split(uri)
		ok = t.head.match(head, values) && t.matchQuery(query, values) && t.fragment.match(fragment, values)
	} else {
		ok = t.head.match(uri, values)
	}
	if !ok {
		return nil, false
	}
	return values, true
}

// split cuts uri around the pairs that belong to the optional variables.
func (t *Template) split(uri string) (head, query, fragment string) {
	if i := strings.IndexByte(uri, '#'); i >= 0 {
		uri, fragment = uri[:i], uri[i:]
	}
	head, query, _ = strings.Cut(uri, "?")
	if t.head.count("?") == 0 {
		return head, query, fragment
	}
	fixedPairs := t.head.after("?").count("&") + 1
	for range fixedPairs {
		var more bool
		_, query, more = strings.Cut(query, "&")
		if !more {
			return uri, "", fragment
		}
	}
	return uri[:len(uri)-len(query)-len("&")], query, fragment
}

func (t *Template) matchQuery(query string, values map[string]string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		if _, repeated := values[name]; repeated || !t.Optional(name) {
			return false
		}
		values[name] = decode(value)
	}
	return true
}

// count returns how often the literals hold a character.
func (s sequence) count(character string) int {
	n := 0
	for _, p := range s {
		n += strings.Count(p.text, character)
	}
	return n
}

// after returns what follows the first place where a literal holds the character.
func (s sequence) after(character string) sequence {
	for i, p := range s {
		if _, rest, found := strings.Cut(p.text, character); found {
			return append(sequence{{text: rest}}, s[i+1:]...)
		}
	}
	return nil
}

func (s sequence) match(text string, values map[string]string) bool {
	if len(s) > 0 && !s[0].isVariable && !strings.HasPrefix(text, s[0].text) {
		return false
	}
	starts := s.starts(text)
	if !starts[0].has(0) {
		return false
	}
	at := 0
	for i, p := range s {
		if !p.isVariable {
			at += len(p.text)
			continue
		}
		end := len(text)
		if n := strings.IndexAny(text[at:], p.stops); n >= 0 {
			end = at + n
		}
		for !starts[i+1].has(end) {
			end--
		}
		values[p.text] = decode(text[at:end])
		at = end
	}
	return true
}

// starts returns, for each i, the offsets from which s[i:] matches the rest of
// text. Computing this first means that match never backtracks.
func (s sequence) starts(text string) []offsets {
	starts := make([]offsets, len(s)+1)
	for i := range starts {
		starts[i] = make(offsets, len(text)/wordBits+1)
	}
	starts[len(s)].add(len(text))
	for i := len(s) - 1; i >= 0; i-- {
		p, next := s[i], starts[i+1]
		matches := false
		for at := len(text) - 1; at >= 0; at-- {
			if p.isVariable {
				matches = (matches || next.has(at+1)) && strings.IndexByte(p.stops, text[at]) < 0
			} else {
				matches = strings.HasPrefix(text[at:], p.text) && next.has(at+len(p.text))
			}
			if matches && !insideEscape(text, at) {
				starts[i].add(at)
			}
		}
	}
	return starts
}

// offsets is a set of small integers.
type offsets []uint64

const wordBits = 64

func (o offsets) add(i int)      { o[i/wordBits] |= 1 << (i % wordBits) }
func (o offsets) has(i int) bool { return o[i/wordBits]&(1<<(i%wordBits)) != 0 }
