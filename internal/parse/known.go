package parse

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// knownType is one row of the table of widely used types: a //mcp:type line that
// every package has, unless it writes its own.
type knownType struct {
	pkg   string // the import path, without a major version
	names string // separated by spaces
	when  when
	form  form
	keys  string // as on a //mcp:type line

	// result is the schema in results, where the type can hold values that no
	// argument should have. That is usually its zero value.
	result string
	// decoder replaces the type's usual function of package wire. See model.Type.Decoder.
	decoder string
}

// form says how a row gives the type its kind. fillForm has a case for each.
type form uint8

const (
	fromKeys     form = iota // as a //mcp:type line does
	valueOrNull              // the type is a struct of a value and a Valid flag
	protobufForm             // the type is a protobuf message or enum
)

// when says under which //mcp:package types= a row applies.
type when uint8

const (
	// always is for types with their own JSON methods, which need a schema in any case.
	always when = iota
	// natural is for types that also work without the row, so it applies only under types=natural.
	natural
	// naturalOrWarn is natural, and a package with no types= key gets a warning.
	naturalOrWarn
)

const (
	pgtypePath  = "github.com/jackc/pgx/pgtype"
	strfmtPath  = "github.com/go-openapi/strfmt"
	decimalPath = "github.com/shopspring/decimal"
	metav1Path  = "k8s.io/apimachinery/pkg/apis/meta/v1"
	wirePath    = runtimePath + "/wire"

	anyString      = `{"type":"string"}`
	infiniteOrNull = `{"enum":["infinity","-infinity",null]}`
	goDuration     = `json={"type":"string"} description="A duration such as \"1m30s\"."`
)

var knownTypes = []knownType{
	// Decimal writes a number if the program sets decimal.MarshalJSONWithoutQuotes.
	{pkg: decimalPath, names: "Decimal", decoder: "Decimal",
		keys: `json={"type":["string","number"],"pattern":"^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?$"}` +
			` description="An exact decimal number, such as \"12.50\"."`},
	{pkg: decimalPath, names: "NullDecimal", form: valueOrNull},

	{pkg: "github.com/google/uuid", names: "NullUUID", form: valueOrNull, keys: "format=uuid"},
	{pkg: "github.com/gofrs/uuid", names: "NullUUID", form: valueOrNull, keys: "format=uuid"},
	{pkg: "gorm.io/gorm", names: "DeletedAt", form: valueOrNull},

	{pkg: pgtypePath, names: "Bool Float4 Float8 Int2 Int4 Int8 Text Uint32", form: valueOrNull},
	{pkg: pgtypePath, names: "UUID", keys: `json={"type":["string","null"],"format":"uuid"}`},
	{pkg: pgtypePath, names: "Numeric", decoder: "Decimal",
		keys: `json={"anyOf":[{"type":"number"},{"enum":["NaN","Infinity","-Infinity",null]}]}`},
	{pkg: pgtypePath, names: "Date", keys: `json={"anyOf":[{"type":"string","format":"date"},` + infiniteOrNull + `]}`},
	{pkg: pgtypePath, names: "Timestamptz",
		keys: `json={"anyOf":[{"type":"string","format":"date-time"},` + infiniteOrNull + `]}`},
	{pkg: pgtypePath, names: "Timestamp",
		keys: `json={"type":["string","null"]} description="A time with no zone, such as \"2030-01-31T15:04:05\"."`},
	{pkg: pgtypePath, names: "Point", keys: `json={"type":["string","null"]} description="A point such as \"(1.5,2)\"."`},

	// Most of strfmt's types are plain strings, which can hold any text.
	{pkg: strfmtPath, names: "UUID UUID3 UUID4 UUID5 UUID7", keys: formatted("uuid"), result: anyString},
	{pkg: strfmtPath, names: "Email", keys: formatted("email"), result: anyString},
	{pkg: strfmtPath, names: "Hostname", keys: formatted("hostname"), result: anyString},
	{pkg: strfmtPath, names: "IPv4", keys: formatted("ipv4"), result: anyString},
	{pkg: strfmtPath, names: "IPv6", keys: formatted("ipv6"), result: anyString},
	{pkg: strfmtPath, names: "URI", keys: formatted("uri"), result: anyString},
	{pkg: strfmtPath, names: "Date", keys: formatted("date")},
	{pkg: strfmtPath, names: "DateTime", keys: formatted("date-time")},
	{pkg: strfmtPath, names: "Duration", keys: goDuration},
	{pkg: strfmtPath, names: "ISODuration",
		keys: `json={"type":"string"} description="An ISO 8601 duration, such as \"PT1M30S\"."`},
	{pkg: strfmtPath, keys: "json=" + anyString,
		names: "Base64 CIDR Country CreditCard Currency HexColor ISBN ISBN10 ISBN13 MAC ObjectId Password RGBColor SSN ULID"},

	{pkg: metav1Path, names: "Time", keys: `json={"type":["string","null"],"format":"date-time"}`},
	{pkg: metav1Path, names: "MicroTime",
		keys: `json={"type":["string","null"],"format":"date-time","pattern":"\\.[0-9]{6}[-+Z]"}` +
			` description="A time with six decimal places, such as \"2030-01-31T15:04:05.000000Z\"."`},
	{pkg: metav1Path, names: "Duration", keys: goDuration},
	{pkg: metav1Path, names: "FieldsV1", keys: `json={"type":["object","null"]}`},
	{pkg: "k8s.io/apimachinery/pkg/api/resource", names: "Quantity", decoder: "Decimal", result: anyString,
		keys: `json={"type":["string","number"]} description="A quantity such as \"500m\" or \"2Gi\"."`},
	{pkg: "k8s.io/apimachinery/pkg/util/intstr", names: "IntOrString", keys: `json={"type":["integer","string"]}`},
	{pkg: "k8s.io/apimachinery/pkg/runtime", names: "RawExtension", keys: `json={}`},

	{pkg: "database/sql", when: naturalOrWarn, form: valueOrNull,
		names: "Null NullBool NullByte NullFloat64 NullInt16 NullInt32 NullInt64 NullString NullTime"},
	// Redacted is String without the password, which a model should not be sent.
	{pkg: "net/url", names: "URL", when: naturalOrWarn, keys: `encode=Redacted decode=net/url.Parse description="A URL."`},
	{pkg: "net", names: "IPNet", when: naturalOrWarn,
		keys: "encode=" + wirePath + ".FormatIPNet decode=" + wirePath + ".ParseIPNet" +
			` description="A network such as \"192.0.2.0/24\"."`},
	{pkg: "net", names: "HardwareAddr", when: naturalOrWarn,
		keys: "encode=String decode=" + wirePath + ".ParseHardwareAddr" +
			` description="A MAC address such as \"00:00:5e:00:53:01\"."`},
	{pkg: "time", names: "Location", when: naturalOrWarn,
		keys: "encode=String decode=" + wirePath + `.ParseLocation description="A time zone such as \"Europe/Paris\"."`},
	{pkg: "time", names: "Month", when: natural, keys: `minimum=1 maximum=12 description="A month, where January is 1."`,
		result: `{"type":"integer","minimum":0,"maximum":12}`},
	{pkg: "time", names: "Weekday", when: natural,
		keys: `minimum=0 maximum=6 description="A day of the week, where Sunday is 0."`},
	{pkg: "uuid", names: "UUID", when: natural, keys: "format=uuid"},
	{pkg: "github.com/google/uuid", names: "UUID", when: natural, keys: "format=uuid"},
	{pkg: "github.com/gofrs/uuid", names: "UUID", when: natural, keys: "format=uuid"},
	{pkg: "cloud.google.com/go/civil", names: "Date", when: natural, keys: "format=date",
		result: `{"type":"string","anyOf":[{"format":"date"},{"const":"0000-00-00"}]}`},
}

// formatted returns the keys for a type that is encoded as a string with a format.
func formatted(format string) string { return `json={"type":"string","format":"` + format + `"}` }

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)(/|$)`)

// rowOf returns the row that names t, whether or not it applies in this package, or nil.
func rowOf(t *types.Named) *knownType {
	obj := t.Obj()
	if obj.Pkg() == nil {
		return nil
	}
	if isProtobuf(t) {
		return &protobufRow
	}
	path := strings.TrimSuffix(majorVersion.ReplaceAllString(obj.Pkg().Path(), "/"), "/")
	for i, row := range knownTypes {
		if row.pkg == path && slices.Contains(strings.Fields(row.names), obj.Name()) {
			return &knownTypes[i]
		}
	}
	return nil
}

// typesKey returns the package's types= key: "natural", "json", or "" if it has none.
func (p *parser) typesKey() string {
	return p.defaults().Get("types").Text()
}

// knownMapping returns the table's mapping for t in this package, or nil.
func (p *parser) knownMapping(t *types.Named) *mapping {
	row := rowOf(t)
	switch {
	case row == nil:
		return nil
	case row.when == always && !hasJSONMethod(t): // another release of the library, which works without the row
		return nil
	case row.when != always && p.typesKey() != "natural":
		return nil
	}
	line := directive.Prefix + directive.Type + " " + t.Obj().Name() + " " + row.keys
	return &mapping{Directive: directive.Parse(line, diag.Position{}, &p.diags), row: row}
}

// fillSQLNull gives node the kind SQLNull if t is a struct of a value and a Valid flag.
func (p *parser) fillSQLNull(node *model.Type, t *types.Named) bool {
	body, ok := t.Underlying().(*types.Struct)
	if !ok || body.NumFields() != 2 || body.Field(1).Name() != "Valid" {
		return false
	}
	value := body.Field(0)
	node.Kind, node.Conversion = model.SQLNull, &model.Conversion{Field: value.Name()}
	node.Elem = p.resolve(value.Type())
	return true
}

// KnownTypes returns the import path, without a major version, and the name of each type in the table.
func KnownTypes() []string {
	var names []string
	for _, row := range knownTypes {
		for name := range strings.FieldsSeq(row.names) {
			names = append(names, row.pkg+"."+name)
		}
	}
	return names
}
