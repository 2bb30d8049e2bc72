package sqltool

import (
	"database/sql"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// class is how a column's values are written.
type class uint8

const (
	classText class = iota
	classNumber
	classFloat32
	classBool
	classBits
	classBlob
	classJSON
	classDate
	classLocalTime // a date and a time with no zone
	classInstant
)

type column struct {
	key     []byte // the name as JSON, and a colon
	class   class
	array   bool
	dialect spec.Dialect
}

func (db *database) describe(rows *sql.Rows, isJSON func(name string) bool) ([]column, error) {
	dialect := db.Dialect
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, t := range types {
		taken[t.Name()] = true
	}
	columns, last := make([]column, len(types)), map[string]int{}
	for i, t := range types {
		name := t.Name()
		if n := last[name]; n == 0 {
			last[name] = 1
		} else {
			for ; taken[name]; name = t.Name() + "_" + strconv.Itoa(n) {
				n++
			}
			taken[name], last[t.Name()] = true, n
		}
		typeName, array := strings.CutPrefix(db.arrayTypes.nameOf(t), "_")
		c := column{
			key: append(jsonscan.AppendString(nil, name), ':'), class: classify(dialect, typeName),
			array: array && dialect == spec.Postgres, dialect: dialect,
		}
		if c.class == classText && isJSON(t.Name()) {
			c.class = classJSON
		}
		if typeName == "BOX" { // whose arrays have a separator of their own
			c.array = false
		}
		columns[i] = c
	}
	return columns, nil
}

func classify(dialect spec.Dialect, typeName string) class {
	switch typeName {
	case "JSON", "JSONB":
		return classJSON
	case "DATE":
		return classDate
	case "DATETIME", "TIMESTAMP":
		return classLocalTime
	case "TIMESTAMPTZ":
		return classInstant
	}
	if dialect == spec.SQLite {
		return classText // each value has a type of its own
	}
	switch strings.TrimPrefix(typeName, "UNSIGNED ") {
	case "NUMERIC", "DECIMAL", "INT2", "INT4", "INT8", "FLOAT8",
		"TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT", "DOUBLE", "YEAR":
		return classNumber
	case "FLOAT4", "FLOAT", "REAL":
		return classFloat32
	case "BOOL":
		return classBool
	case "BYTEA", "BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB", "BINARY", "VARBINARY", "GEOMETRY", "VECTOR":
		return classBlob
	case "BIT":
		if dialect == spec.MySQL {
			return classBits
		}
	}
	return classText
}

// append writes the value that the driver returned for a cell.
func (c column) append(out []byte, cell any) []byte {
	switch v := cell.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case uint64:
		return strconv.AppendUint(out, v, 10)
	case float32:
		return appendFloat(out, float64(v), 32)
	case float64:
		if c.class == classFloat32 {
			return appendFloat(out, v, 32)
		}
		return appendFloat(out, v, 64)
	case time.Time:
		return c.appendTime(out, v)
	case []byte:
		return c.appendBytes(out, v)
	case string:
		return c.appendText(out, v)
	default:
		return c.appendText(out, fmt.Sprint(v))
	}
}

func appendFloat(out []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return jsonscan.AppendString(out, strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(f)))
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(out, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(out, f, 'f', -1, bits)
}

const localTimeLayout = "2006-01-02T15:04:05.999999999"

// appendTime never depends on the zone of this process.
func (c column) appendTime(out []byte, t time.Time) []byte {
	layout := localTimeLayout
	_, offset := t.Zone()
	switch {
	case c.dialect == spec.SQLite && offset != 0:
		layout = time.RFC3339Nano
	case c.class == classDate && t.Hour()+t.Minute()+t.Second() == 0:
		layout = time.DateOnly
	case c.dialect == spec.SQLite:
		layout = time.DateTime + ".999999999"
	case c.class != classLocalTime:
		t, layout = t.UTC(), time.RFC3339Nano
	}
	return append(t.AppendFormat(append(out, '"'), layout), '"')
}

func (c column) appendBytes(out, data []byte) []byte {
	switch {
	case c.class == classBits:
		return new(big.Int).SetBytes(data).Append(out, 10)
	case c.class == classBlob && !c.array, c.dialect == spec.SQLite &&
		(c.class != classJSON || !run.IsJSON(data)), !utf8.Valid(data):
		return appendBase64(out, data)
	}
	return c.appendText(out, string(data))
}

func appendBase64(out, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(out, '"'), data), '"')
}

// appendText writes a value that came as text. A value that does not fit its
// class, such as NaN in a number column, stays a string.
func (c column) appendText(out []byte, text string) []byte {
	if c.array {
		c.array = false
		return appendArray(out, text, c)
	}
	switch c.class {
	case classNumber, classFloat32:
		if number := withoutPadding(text); number != "" && jsonscan.NumberLength([]byte(number)) == len(number) {
			return append(out, number...)
		}
	case classJSON:
		if run.IsJSON([]byte(text)) {
			return jsonscan.AppendCompact(out, text)
		}
	case classBool:
		return strconv.AppendBool(out, strings.HasPrefix(text, "t"))
	case classBlob:
		if data, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil && c.dialect == spec.Postgres {
			return appendBase64(out, data)
		}
	case classLocalTime:
		if c.dialect != spec.SQLite {
			text = strings.Replace(text, " ", "T", 1)
		}
	case classInstant:
		for _, zone := range []string{"-07", "-07:00"} {
			if t, err := time.Parse(time.DateTime+zone, text); err == nil {
				return c.appendTime(out, t)
			}
		}
	default:
	}
	return jsonscan.AppendString(out, text)
}

// withoutPadding drops the zeros that MySQL's ZEROFILL puts before a number.
func withoutPadding(number string) string {
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	return number
}
