package protobuf

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/mcpgen/mcpgen/runtime/wire"
)

// FuzzValuesAgreeWithProtojson reads any JSON as each value that has a form of its own in protobuf.
func FuzzValuesAgreeWithProtojson(f *testing.F) {
	for _, seed := range []string{
		`"2024-02-29T12:00:00.123456789+05:30"`, `"0001-01-01T00:00:00Z"`, `"-0.000001s"`, `"315576000000s"`,
		`"title, author.displayName"`, `"a_b"`, `"-9223372036854775808"`, `18446744073709551615`, `"1e2"`, `-0.0`,
		`3.4028235e38`, `1e-7`, `"-Infinity"`, `"NaN"`, `"aGk="`, `"-_8"`, `""`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		agree(t, data,
			func(d *wire.Decoder, m *timestamppb.Timestamp) { wire.DecodeProtoTimestamp(d, &m.Seconds, &m.Nanos) },
			func(e *wire.Encoder, m *timestamppb.Timestamp) { wire.EncodeProtoTimestamp(e, &m.Seconds, &m.Nanos) })
		agree(t, data,
			func(d *wire.Decoder, m *durationpb.Duration) { wire.DecodeProtoDuration(d, &m.Seconds, &m.Nanos) },
			func(e *wire.Encoder, m *durationpb.Duration) { wire.EncodeProtoDuration(e, &m.Seconds, &m.Nanos) })
		agree(t, data,
			func(d *wire.Decoder, m *fieldmaskpb.FieldMask) { wire.DecodeProtoFieldMask(d, &m.Paths) },
			func(e *wire.Encoder, m *fieldmaskpb.FieldMask) { wire.EncodeProtoFieldMask(e, &m.Paths) })
		agree(t, data,
			func(d *wire.Decoder, m *wrapperspb.Int64Value) { wire.DecodeProtoInt(d, &m.Value) },
			func(e *wire.Encoder, m *wrapperspb.Int64Value) { wire.EncodeProtoInt(e, &m.Value) })
		agree(t, data,
			func(d *wire.Decoder, m *wrapperspb.UInt64Value) { wire.DecodeProtoInt(d, &m.Value) },
			func(e *wire.Encoder, m *wrapperspb.UInt64Value) { wire.EncodeProtoInt(e, &m.Value) })
		agree(t, data,
			func(d *wire.Decoder, m *wrapperspb.FloatValue) { wire.DecodeProtoFloat(d, &m.Value) },
			func(e *wire.Encoder, m *wrapperspb.FloatValue) { wire.EncodeProtoFloat(e, &m.Value) })
		agree(t, data,
			func(d *wire.Decoder, m *wrapperspb.DoubleValue) { wire.DecodeProtoFloat(d, &m.Value) },
			func(e *wire.Encoder, m *wrapperspb.DoubleValue) { wire.EncodeProtoFloat(e, &m.Value) })
		agree(t, data,
			func(d *wire.Decoder, m *wrapperspb.BytesValue) { wire.DecodeProtoBytes(d, &m.Value) },
			func(e *wire.Encoder, m *wrapperspb.BytesValue) { wire.EncodeBytes(e, &m.Value) })
	})
}

// agree checks that JSON which both sides accept gives the same message. Each side has
// leniencies of its own, but a message that either has read must be written as protojson writes it.
func agree[T any, M interface {
	*T
	proto.Message
}](t *testing.T, data []byte, decode func(*wire.Decoder, M), encode func(*wire.Encoder, M)) {
	t.Helper()
	const maxDepth, maxBytes = 8, 1 << 30
	read := func(data []byte) (M, error) {
		var d wire.Decoder
		m := M(new(T))
		d.Reset(data, maxDepth)
		decode(&d, m)
		return m, d.Err()
	}
	ours, ourErr := read(data)
	theirs := M(new(T))
	theirErr := protojson.Unmarshal(data, theirs)
	switch {
	case ourErr != nil && theirErr != nil:
		return
	case ourErr != nil:
		ours = theirs
	case theirErr == nil && !proto.Equal(ours, theirs):
		t.Fatalf("%T: got %v, and protojson %v", ours, ours, theirs)
	}
	var e wire.Encoder
	e.Reset(maxDepth, maxBytes)
	encode(&e, ours)
	want, err := protojson.Marshal(ours)
	if (err == nil) != (e.Err() == nil) {
		t.Fatalf("%T %v: writing it gave %v, and protojson %v", ours, ours, e.Err(), err)
	}
	if err != nil {
		return
	}
	if !bytes.Equal(e.Bytes(), want) {
		t.Errorf("%T: wrote %s, and protojson %s", ours, e.Bytes(), want)
	}
	if again, err := read(want); err != nil || !proto.Equal(again, ours) {
		t.Errorf("%T: %s reads back as %v; error: %v", ours, want, again, err)
	}
}
