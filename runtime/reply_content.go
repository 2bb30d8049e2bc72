package runtime

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

func (t Text) writeBlock(w *rawjson.Writer, _ protocol.Revision) { writeTextBlock(w, string(t)) }

func (t WholeText) writeBlock(w *rawjson.Writer, _ protocol.Revision) { writeTextBlock(w, string(t)) }

func (i Image) writeBlock(w *rawjson.Writer, _ protocol.Revision) {
	writeMedia(w, "image", i.Data, typeOrGuess(i.MIMEType, i.Data))
}

func (a Audio) writeBlock(w *rawjson.Writer, rev protocol.Revision) {
	mimeType := typeOrGuess(a.MIMEType, a.Data)
	if !rev.Has(protocol.Audio) {
		writeTextBlock(w, fmt.Sprintf("[%d bytes of %s audio, which protocol version %s cannot carry]", len(a.Data), mimeType, rev))
		return
	}
	writeMedia(w, "audio", a.Data, mimeType)
}

func (e EmbeddedResource) writeBlock(w *rawjson.Writer, _ protocol.Revision) {
	if e.Blob != nil {
		e.MIMEType = typeOrGuess(e.MIMEType, e.Blob)
	} else if e.MIMEType == "" {
		e.MIMEType = "text/plain"
	}
	w.Object().Key("type").String("resource")
	e.writeContents(w.Key("resource"), "")
	w.End()
}

// writeContents writes the object that resources/read also returns. meta is its _meta, or "".
func (e EmbeddedResource) writeContents(w *rawjson.Writer, meta string) {
	w.Object().Key("uri").String(e.URI)
	w.OptionalString("mimeType", e.MIMEType)
	if e.Blob != nil {
		w.Key("blob").Base64(e.Blob)
	} else {
		w.Key("text").String(e.Text)
	}
	w.OptionalJSON("_meta", []byte(meta))
	w.End()
}

func (l ResourceLink) writeBlock(w *rawjson.Writer, rev protocol.Revision) {
	name := cmp.Or(l.Name, l.URI)
	if !rev.Has(protocol.ResourceLinks) {
		text := fmt.Sprintf("[%s](%s)", cmp.Or(l.Title, name), l.URI)
		if l.Description != "" {
			text += ": " + l.Description
		}
		writeTextBlock(w, text)
		return
	}
	openNamed(w, name, l.Title, l.Description, rev)
	w.Key("type").String("resource_link")
	w.Key("uri").String(l.URI)
	w.OptionalString("mimeType", l.MIMEType)
	w.End()
}

// openTextBlock opens a text block, and returns w for the text.
func openTextBlock(w *rawjson.Writer) *rawjson.Writer { return w.ObjectWith(`"type":"text","text":`) }

func writeTextBlock(w *rawjson.Writer, text string) {
	openTextBlock(w).String(text)
	w.End()
}

// writeCutText writes a text block. If the text is longer than limit, it writes what fits and then a notice.
func writeCutText[T string | []byte](w *rawjson.Writer, text T, limit int) {
	writeTextBlock(w, string(truncate(text, limit)))
	if len(text) > limit {
		TruncationNotice(len(text), limit).writeBlock(w, protocol.Latest)
	}
}

// writeJSONText is a faster writeCutText for compact JSON.
func writeJSONText(w *rawjson.Writer, compact []byte, limit int) {
	if len(compact) > limit {
		writeCutText(w, compact, limit)
		return
	}
	openTextBlock(w).QuotedJSON(compact)
	w.End()
}

func writeMedia(w *rawjson.Writer, kind string, data []byte, mimeType string) {
	w.Object().Key("type").String(kind)
	w.Key("data").Base64(data)
	w.Key("mimeType").String(mimeType)
	w.End()
}

// writeMessages writes the messages member of a prompt or of a sampling request.
func writeMessages(w *rawjson.Writer, messages []Message, rev protocol.Revision) error {
	w.Key("messages").Array()
	for i, m := range messages {
		role := cmp.Or(m.Role, RoleUser)
		switch {
		case role != RoleUser && role != RoleAssistant:
			return fmt.Errorf("message %d has the role %q, and MCP has only user and assistant", i, role)
		case m.Content == nil:
			return fmt.Errorf("message %d has no content", i)
		case blockProblem(m.Content) != "":
			return fmt.Errorf("message %d %s", i, blockProblem(m.Content))
		}
		w.Object().Key("role").String(string(role))
		m.Content.writeBlock(w.Key("content"), rev)
		w.End()
	}
	w.End()
	return nil
}

func typeOrGuess(mimeType string, data []byte) string {
	switch {
	case mimeType != "":
		return mimeType
	case isSVG(data):
		return "image/svg+xml" // net/http would detect it as text.
	}
	return http.DetectContentType(data)
}

// isSVG reports whether the first element of data is svg.
func isSVG(data []byte) bool {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	for {
		// The declarations inside a doctype end with "]>".
		data = bytes.TrimLeft(data, " \t\r\n]>")
		switch {
		case bytes.HasPrefix(data, []byte("<!--")):
			_, data, _ = bytes.Cut(data, []byte("-->"))
		case bytes.HasPrefix(data, []byte("<?")), bytes.HasPrefix(data, []byte("<!")):
			_, data, _ = bytes.Cut(data, []byte(">"))
		default:
			rest, ok := bytes.CutPrefix(data, []byte("<svg"))
			return ok && len(rest) > 0 && (rest[0] <= ' ' || rest[0] == '>' || rest[0] == '/')
		}
	}
}

// blockProblem returns "" for a valid block, and otherwise the end of a sentence
// about it. A client may refuse the whole reply for one invalid block.
func blockProblem(block Content) string {
	if annotated, ok := asAnnotated(block); ok {
		return annotated.problem()
	}
	if lacksURI(block) {
		return "is a resource or a link with no URI"
	}
	return ""
}

// lacksURI reports whether a block needs a URI and has none.
func lacksURI(block Content) bool {
	switch block := block.(type) {
	case EmbeddedResource:
		return block.URI == ""
	case *EmbeddedResource:
		return block.URI == ""
	case ResourceLink:
		return block.URI == ""
	case *ResourceLink:
		return block.URI == ""
	}
	return false
}
