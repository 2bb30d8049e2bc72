package catalog

import (
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// dialect holds all that differs between the kinds of database.
type dialect struct {
	name spec.Dialect
	// quoteMark surrounds a name, and is doubled inside it.
	quoteMark string
	// whenEmpty is the advice for a database that shows no tables.
	whenEmpty string

	// tables selects each table's schema, name, whether it is a view, and comment.
	tables string
	// columns selects each column's name, type, whether it is NOT NULL, comment,
	// and its enum's values as a JSON array or NULL.
	columns string
	// keys selects a row for each column of each key: the keyKind, the key's name,
	// the column's name and the table it refers to. It sorts by kind, key and position.
	keys string
	// keyBinds is how many times keys needs the table bound to it.
	keyBinds int

	// types says how to filter on a column. The first row that matches its type is used.
	types []typeRule
	// isAbsent is a format for the test that a string parameter was not given.
	isAbsent string
	// otherOrder is a format for sorting by a column whose type is not in types.
	otherOrder string
}

// keyKind is the first column of a dialect's keys query. The kinds that identify a row come first.
type keyKind int

const (
	primaryKey keyKind = 1
	uniqueKey  keyKind = 2
	// 3 is any other index.
	foreignKey keyKind = 4
)

// A typeRule says how a column of some SQL types is compared with a parameter.
type typeRule struct {
	// pattern matches the type's name in lower case.
	pattern *regexp.Regexp
	kind    spec.Kind
	format  string
	// equals is a format for the condition, given the column and the placeholder. The default is "%s = %s".
	equals string
	// note tells the model how to write the value.
	note string
}

const base64Note = "Give it in base64, as results do."

var sqlite = dialect{
	name: spec.SQLite,
	// SQLite would read a "name" in double quotes as a string once its column is dropped.
	quoteMark: "`",
	whenEmpty: "check the file's path",
	tables: `SELECT '', name, type = 'view', '' FROM pragma_table_list
		WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`,
	columns: `SELECT name, type, "notnull", '', NULL FROM pragma_table_xinfo(?1) WHERE hidden <> 1 ORDER BY cid`,
	keys: `SELECT kind, key, col, target FROM (
			SELECT 1 AS kind, '' AS key, name AS col, '' AS target, pk AS position FROM pragma_table_info(?1) WHERE pk > 0
			UNION ALL
			SELECT iif(i."unique" AND NOT i.partial, 2, 3), 'index ' || i.name, coalesce(c.name, ''), '', c.seqno
			FROM pragma_index_list(?1) i, pragma_index_info(i.name) c
			UNION ALL
			SELECT 4, 'foreign ' || id, "from", "table", seq FROM pragma_foreign_key_list(?1)
		) ORDER BY kind, key, position`,
	keyBinds: 1,
	// These follow SQLite's rules for a column's affinity.
	types: []typeRule{
		{pattern: regexp.MustCompile(`int`), kind: spec.Integer},
		{pattern: regexp.MustCompile(`char|clob|text`), kind: spec.String},
		{
			pattern: regexp.MustCompile(`blob`),
			kind:    spec.String, equals: "%s = unhex(%s)", note: "Give it in hexadecimal; results show it in base64.",
		},
		// SQLite converts nothing when it compares such a column, so 7 would not equal '7'.
		{pattern: regexp.MustCompile(`^(any)?$`), kind: spec.String, equals: "CAST(%s AS TEXT) = %s"},
		{pattern: regexp.MustCompile(`real|floa|doub|numeric|decimal`), kind: spec.Number},
		{pattern: regexp.MustCompile(`bool`), kind: spec.Boolean},
		{pattern: regexp.MustCompile(``), kind: spec.String},
	},
	isAbsent: "%s IS NULL", otherOrder: "%s",
}

var postgres = dialect{
	name:      spec.Postgres,
	quoteMark: `"`,
	whenEmpty: "check the database's name in the URL, and that the account has USAGE and SELECT",
	// Partitions are read through their parent, and an extension's tables are not the user's data.
	tables: `SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), coalesce(obj_description(c.oid, 'pg_class'), '')
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
			AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
			AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
		ORDER BY n.nspname <> 'public', 1, 2`,
	// A domain is described by the type that it is based on.
	columns: `SELECT a.attname, format_type(base.oid, base.modifier), a.attnotnull,
			coalesce(col_description(a.attrelid, a.attnum), ''),
			(SELECT json_agg(enumlabel ORDER BY enumsortorder)::text FROM pg_enum WHERE enumtypid = a.atttypid)
		FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid, LATERAL (
			SELECT coalesce(nullif(t.typbasetype, 0), t.oid) AS oid, greatest(a.atttypmod, t.typtypmod) AS modifier) base
		WHERE a.attrelid = $1::text::regclass AND a.attnum > 0 AND NOT a.attisdropped
			AND has_column_privilege(a.attrelid, a.attnum, 'SELECT')
		ORDER BY a.attnum`,
	keys: `SELECT k.kind, k.name, coalesce(a.attname, ''), k.target FROM (
			SELECT CASE WHEN indisprimary THEN 1 WHEN indisunique AND indisvalid AND indpred IS NULL THEN 2 ELSE 3 END,
				'index ' || indexrelid::regclass::text, (indkey::int2[])[0:indnkeyatts - 1], ''
			FROM pg_index WHERE indrelid = $1::text::regclass
			UNION ALL
			SELECT 4, 'foreign ' || conname, conkey, (SELECT relname::text FROM pg_class WHERE oid = confrelid)
			FROM pg_constraint WHERE conrelid = $1::text::regclass AND contype = 'f' AND conparentid = 0
		) k (kind, name, numbers, target) CROSS JOIN unnest(k.numbers) WITH ORDINALITY u (number, position)
		LEFT JOIN pg_attribute a ON a.attrelid = $1::text::regclass AND a.attnum = u.number
		ORDER BY 1, 2, u.position`,
	keyBinds: 1,
	types: []typeRule{
		{pattern: regexp.MustCompile(`^(smallint|integer|bigint)$`), kind: spec.Integer},
		{pattern: regexp.MustCompile(`^(numeric(\(.*\))?|double precision)$`), kind: spec.Number},
		// Compared as a double, the real 0.1 would not equal 0.1.
		{pattern: regexp.MustCompile(`^real$`), kind: spec.Number, equals: "%s = %s::real"},
		{pattern: regexp.MustCompile(`^boolean$`), kind: spec.Boolean},
		{pattern: regexp.MustCompile(`^uuid$`), kind: spec.String, format: "uuid"},
		{pattern: regexp.MustCompile(`^date$`), kind: spec.String, format: "date"},
		{
			pattern: regexp.MustCompile(`^bytea$`),
			kind:    spec.String, equals: "%s = decode(%s, 'base64')", note: base64Note,
		},
		{
			pattern: regexp.MustCompile(`^(text|citext|name|inet|cidr|macaddr8?|interval|character( varying)?(\(\d+\))?)$`),
			kind:    spec.String,
		},
		{pattern: regexp.MustCompile(`^time(stamp)?(\(\d\))? with(out)? time zone$`), kind: spec.String},
	},
	// PostgreSQL cannot infer the type of a placeholder from IS NULL, and cannot sort json, xml or point.
	isAbsent: "%s::text IS NULL", otherOrder: "%s::text",
}

var mysql = dialect{
	name:      spec.MySQL,
	quoteMark: "`",
	whenEmpty: "end the URL with the database's name, and check that the account has SELECT",
	tables: `SELECT '', table_name, table_type = 'VIEW', IF(table_type = 'VIEW', '', table_comment)
		FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE' ORDER BY table_name`,
	columns: `SELECT column_name, column_type, is_nullable = 'NO', column_comment, NULL FROM information_schema.columns
		WHERE table_schema = DATABASE() AND table_name = ? AND FIND_IN_SET('select', privileges) ORDER BY ordinal_position`,
	keys: `SELECT kind, name, col, target FROM (
			SELECT IF(index_name = 'PRIMARY', 1, IF(non_unique, 3, 2)) AS kind, CONCAT('index ', index_name) AS name,
				COALESCE(column_name, '') AS col, '' AS target, seq_in_index AS place
			FROM information_schema.statistics
			WHERE table_schema = DATABASE() AND table_name = ? AND index_type NOT IN ('FULLTEXT', 'SPATIAL')
			UNION ALL
			SELECT 4, CONCAT('foreign ', constraint_name), column_name, referenced_table_name, ordinal_position
			FROM information_schema.key_column_usage
			WHERE table_schema = DATABASE() AND table_name = ? AND referenced_table_name IS NOT NULL
		) k ORDER BY kind, name, place`,
	keyBinds: 2,
	types: []typeRule{
		// Its values can be too large for an integer parameter.
		{pattern: regexp.MustCompile(`^bigint.* unsigned`), kind: spec.Number},
		{pattern: regexp.MustCompile(`^((tiny|small|medium|big)?int|year|bit)\b`), kind: spec.Integer},
		{pattern: regexp.MustCompile(`^(decimal|double)\b`), kind: spec.Number},
		// Compared as a double, the float 0.1 would not equal 0.1.
		{pattern: regexp.MustCompile(`^float\b`), kind: spec.Number, equals: "%s = CAST(%s AS FLOAT)"},
		{pattern: regexp.MustCompile(`^date$`), kind: spec.String, format: "date"},
		{pattern: regexp.MustCompile(`^uuid$`), kind: spec.String, format: "uuid"},
		{
			pattern: regexp.MustCompile(`^((var)?binary|(tiny|medium|long)?blob)\b`),
			kind:    spec.String, equals: "%s = FROM_BASE64(%s)", note: base64Note,
		},
		{
			pattern: regexp.MustCompile(`^((var)?char|(tiny|medium|long)?text|enum|set|datetime|timestamp|time|inet[46])\b`),
			kind:    spec.String,
		},
	},
	isAbsent: "%s IS NULL", otherOrder: "%s",
}

// ruleFor returns how to filter on a column. It reports false for a type such as JSON or a geometry.
func (d *dialect) ruleFor(c *column) (typeRule, bool) {
	if c.enum != nil {
		return typeRule{kind: spec.String}, true
	}
	for _, rule := range d.types {
		if rule.pattern.MatchString(strings.ToLower(c.sqlType)) {
			return rule, true
		}
	}
	return typeRule{}, false
}

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

// qualifiedName returns a table's name as SQL.
func (d *dialect) qualifiedName(t *table) string {
	if t.schema == "" {
		return d.quote(t.name)
	}
	return d.quote(t.schema) + "." + d.quote(t.name)
}

// argument returns the value by which the columns and keys queries find a table.
func (d *dialect) argument(t *table) string {
	if d.name == spec.Postgres {
		return d.qualifiedName(t)
	}
	return t.name
}
