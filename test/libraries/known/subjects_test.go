package known

import (
	"database/sql"
	"math"
	"math/big"
	"net"
	"net/url"
	"time"

	"cloud.google.com/go/civil"
	"github.com/go-openapi/strfmt"
	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oklog/ulid/v2"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
)

// imports are those of the package that is generated from the subjects.
const imports = `import (
	"database/sql"
	"net"
	"net/url"
	"time"

	"cloud.google.com/go/civil"
	"github.com/go-openapi/strfmt"
	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)
`

// A subject is a known type, with a source of its values.
type subject struct {
	expr string // as Go source
	zero any
	draw func(*rapid.T) any
	// natural returns what a value is encoded as, if that is not what encoding/json writes.
	natural func(any) any
}

func of[T any](expr string, draw func(*rapid.T) T) subject {
	return subject{expr: expr, zero: *new(T), draw: func(t *rapid.T) any { return draw(t) }}
}

// made is a subject for which any value of its fields is valid.
func made[T any](expr string) subject { return of(expr, anyOf[T]) }

// listed is a subject whose values are given as text.
func listed[T any, P interface {
	*T
	UnmarshalText([]byte) error
}](expr string, texts ...string) subject {
	return of(expr, func(t *rapid.T) (v T) {
		if err := P(&v).UnmarshalText([]byte(pick(t, texts...))); err != nil {
			t.Fatal(err)
		}
		return v
	})
}

func naturally[T any](expr string, draw func(*rapid.T) T, natural func(T) any) subject {
	s := of(expr, draw)
	s.natural = func(v any) any { return natural(v.(T)) }
	return s
}

// orNull is the natural form of a type such as sql.NullString.
func orNull(value any, valid bool) any {
	if !valid {
		return nil
	}
	return value
}

func anyOf[T any](t *rapid.T) T { return rapid.Make[T]().Draw(t, "value") }

func pick[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "choice") }

func valid(t *rapid.T) bool { return rapid.IntRange(0, 4).Draw(t, "valid") > 0 }

// moment is in the years 2 to 9998, since RFC 3339 has four digits for the year.
func moment(t *rapid.T) time.Time {
	seconds := rapid.Int64Range(-62100000000, 253370000000).Draw(t, "seconds")
	zone := time.FixedZone("", rapid.IntRange(-12*60, 14*60).Draw(t, "zone")*60)
	return time.Unix(seconds, rapid.Int64Range(0, 999999999).Draw(t, "nanoseconds")).In(zone)
}

func exact(t *rapid.T) decimal.Decimal {
	return decimal.New(anyOf[int64](t), rapid.Int32Range(-30, 30).Draw(t, "exponent"))
}

func infinity(t *rapid.T) pgtype.InfinityModifier {
	return pick(t, pgtype.Finite, pgtype.Finite, pgtype.Infinity, pgtype.NegativeInfinity)
}

func finite(t *rapid.T) float64 {
	return rapid.Float64Range(-math.MaxFloat32, math.MaxFloat32).Draw(t, "float")
}

var subjects = []subject{
	of("decimal.Decimal", exact),
	of("decimal.NullDecimal", func(t *rapid.T) decimal.NullDecimal {
		return decimal.NullDecimal{Decimal: exact(t), Valid: valid(t)}
	}),
	made[uuid.UUID]("uuid.UUID"),
	made[uuid.NullUUID]("uuid.NullUUID"),
	made[gofrs.UUID]("gofrs.UUID"),
	made[gofrs.NullUUID]("gofrs.NullUUID"),
	of("gorm.DeletedAt", func(t *rapid.T) gorm.DeletedAt { return gorm.DeletedAt{Time: moment(t), Valid: valid(t)} }),
	of("civil.Date", func(t *rapid.T) civil.Date { return civil.DateOf(moment(t)) }),

	made[pgtype.Bool]("pgtype.Bool"),
	made[pgtype.Int2]("pgtype.Int2"),
	made[pgtype.Int4]("pgtype.Int4"),
	made[pgtype.Int8]("pgtype.Int8"),
	made[pgtype.Uint32]("pgtype.Uint32"),
	made[pgtype.Float4]("pgtype.Float4"),
	made[pgtype.Float8]("pgtype.Float8"),
	made[pgtype.Text]("pgtype.Text"),
	made[pgtype.UUID]("pgtype.UUID"),
	made[pgtype.Point]("pgtype.Point"),
	of("pgtype.Numeric", func(t *rapid.T) pgtype.Numeric {
		return pgtype.Numeric{
			Int: big.NewInt(anyOf[int64](t)), Exp: rapid.Int32Range(-30, 30).Draw(t, "exponent"),
			NaN: !valid(t), InfinityModifier: infinity(t), Valid: valid(t),
		}
	}),
	of("pgtype.Date", func(t *rapid.T) pgtype.Date {
		return pgtype.Date{Time: moment(t), InfinityModifier: infinity(t), Valid: valid(t)}
	}),
	of("pgtype.Timestamp", func(t *rapid.T) pgtype.Timestamp {
		return pgtype.Timestamp{Time: moment(t), InfinityModifier: infinity(t), Valid: valid(t)}
	}),
	of("pgtype.Timestamptz", func(t *rapid.T) pgtype.Timestamptz {
		return pgtype.Timestamptz{Time: moment(t), InfinityModifier: infinity(t), Valid: valid(t)}
	}),

	listed[strfmt.UUID]("strfmt.UUID", "a8098c1a-f86e-11da-bd1a-00112444be1e"),
	listed[strfmt.UUID3]("strfmt.UUID3", "bcd02e22-68f0-3046-a512-327cca9def8f"),
	listed[strfmt.UUID4]("strfmt.UUID4", "025b0d74-00a2-4048-bf57-227c5111bb34"),
	listed[strfmt.UUID5]("strfmt.UUID5", "886313e1-3b8a-5372-9b90-0c9aee199e5d"),
	listed[strfmt.UUID7]("strfmt.UUID7", "019a15e6-cd5e-7204-b11b-12075f4c8a25"),
	listed[strfmt.Email]("strfmt.Email", "a@example.com"),
	listed[strfmt.Hostname]("strfmt.Hostname", "example.com"),
	listed[strfmt.IPv4]("strfmt.IPv4", "192.0.2.1"),
	listed[strfmt.IPv6]("strfmt.IPv6", "2001:db8::1"),
	listed[strfmt.URI]("strfmt.URI", "https://example.com/a?b=c"),
	listed[strfmt.Country]("strfmt.Country", "FR", "JPN"),
	listed[strfmt.Currency]("strfmt.Currency", "EUR"),
	listed[strfmt.DurationISO8601]("strfmt.DurationISO8601", "PT1M30S", "P2D"),
	made[strfmt.Base64]("strfmt.Base64"),
	made[strfmt.CIDR]("strfmt.CIDR"),
	made[strfmt.CreditCard]("strfmt.CreditCard"),
	made[strfmt.HexColor]("strfmt.HexColor"),
	made[strfmt.ISBN]("strfmt.ISBN"),
	made[strfmt.ISBN10]("strfmt.ISBN10"),
	made[strfmt.ISBN13]("strfmt.ISBN13"),
	made[strfmt.MAC]("strfmt.MAC"),
	made[strfmt.ObjectId]("strfmt.ObjectId"),
	made[strfmt.Password]("strfmt.Password"),
	made[strfmt.RGBColor]("strfmt.RGBColor"),
	made[strfmt.SSN]("strfmt.SSN"),
	made[strfmt.Duration]("strfmt.Duration"),
	of("strfmt.ULID", func(t *rapid.T) strfmt.ULID { return strfmt.ULID{ULID: anyOf[ulid.ULID](t)} }),
	of("strfmt.Date", func(t *rapid.T) strfmt.Date { return strfmt.Date(moment(t)) }),
	of("strfmt.DateTime", func(t *rapid.T) strfmt.DateTime { return strfmt.DateTime(moment(t)) }),

	of("metav1.Time", func(t *rapid.T) metav1.Time { return metav1.NewTime(moment(t)) }),
	of("metav1.MicroTime", func(t *rapid.T) metav1.MicroTime { return metav1.NewMicroTime(moment(t)) }),
	made[metav1.Duration]("metav1.Duration"),
	of("metav1.FieldsV1", func(t *rapid.T) (fields metav1.FieldsV1) {
		fields.SetRawBytes([]byte(pick(t, `{}`, `{"f:spec":{"f:replicas":{}}}`)))
		return fields
	}),
	of("resource.Quantity", func(t *rapid.T) resource.Quantity {
		format := pick(t, resource.DecimalSI, resource.BinarySI, resource.DecimalExponent)
		return *pick(t, resource.NewQuantity, resource.NewMilliQuantity)(int64(anyOf[int32](t)), format)
	}),
	of("intstr.IntOrString", func(t *rapid.T) intstr.IntOrString {
		return pick(t, intstr.FromInt32(anyOf[int32](t)), intstr.FromString(anyOf[string](t)))
	}),
	of("kruntime.RawExtension", func(t *rapid.T) kruntime.RawExtension {
		return kruntime.RawExtension{Raw: []byte(pick(t, `{"kind":"Pod"}`, `[1]`, `"a"`))}
	}),

	naturally("sql.NullBool", anyOf[sql.NullBool], func(v sql.NullBool) any { return orNull(v.Bool, v.Valid) }),
	naturally("sql.NullByte", anyOf[sql.NullByte], func(v sql.NullByte) any { return orNull(v.Byte, v.Valid) }),
	naturally("sql.NullInt16", anyOf[sql.NullInt16], func(v sql.NullInt16) any { return orNull(v.Int16, v.Valid) }),
	naturally("sql.NullInt32", anyOf[sql.NullInt32], func(v sql.NullInt32) any { return orNull(v.Int32, v.Valid) }),
	naturally("sql.NullInt64", anyOf[sql.NullInt64], func(v sql.NullInt64) any { return orNull(v.Int64, v.Valid) }),
	naturally("sql.NullString", anyOf[sql.NullString], func(v sql.NullString) any { return orNull(v.String, v.Valid) }),
	naturally("sql.NullFloat64",
		func(t *rapid.T) sql.NullFloat64 { return sql.NullFloat64{Float64: finite(t), Valid: valid(t)} },
		func(v sql.NullFloat64) any { return orNull(v.Float64, v.Valid) }),
	naturally("sql.NullTime",
		func(t *rapid.T) sql.NullTime { return sql.NullTime{Time: moment(t), Valid: valid(t)} },
		func(v sql.NullTime) any { return orNull(v.Time, v.Valid) }),
	naturally("sql.Null[uuid.UUID]", anyOf[sql.Null[uuid.UUID]],
		func(v sql.Null[uuid.UUID]) any { return orNull(v.V, v.Valid) }),
	naturally("url.URL",
		func(t *rapid.T) url.URL {
			return url.URL{Scheme: "https", Host: "example.com", Path: "/" + anyOf[string](t)}
		},
		func(v url.URL) any { return v.String() }),
	naturally("net.IPNet",
		func(t *rapid.T) net.IPNet {
			ip := anyOf[[4]byte](t)
			return net.IPNet{IP: ip[:], Mask: net.CIDRMask(rapid.IntRange(0, 32).Draw(t, "ones"), 32)}
		},
		func(v net.IPNet) any {
			if v.IP == nil {
				return ""
			}
			return v.String()
		}),
	naturally("net.HardwareAddr",
		func(t *rapid.T) net.HardwareAddr { return new(anyOf[[6]byte](t))[:] },
		func(v net.HardwareAddr) any { return v.String() }),
	naturally("time.Location",
		func(*rapid.T) time.Location { return *time.UTC },
		func(v time.Location) any { return v.String() }),
	of("time.Month", func(t *rapid.T) time.Month { return moment(t).Month() }),
	of("time.Weekday", func(t *rapid.T) time.Weekday { return moment(t).Weekday() }),
}
