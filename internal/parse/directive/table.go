package directive

// Place is a set of the things that a directive can be attached to.
type Place uint8

// The places.
const (
	OnFunction Place = 1 << iota
	OnField
	OnStruct
	OnInterface
	OnOtherType
	OnPackage

	OnType = OnStruct | OnInterface | OnOtherType
)

// The directives.
const (
	Tool     = "tool"
	Prompt   = "prompt"
	Resource = "resource"
	Schema   = "schema"
	Enum     = "enum"
	Tuple    = "tuple"
	Union    = "union"
	Variant  = "variant"
	Form     = "form"
	Type     = "type"
	Config   = "config"
	Package  = "package"
)

// valueKind says what a key takes.
type valueKind uint8

const (
	flag valueKind = iota
	text
	optionalText
	choice
	list
	optionalList
	number
	count
	size
	duration
	object
	array
	literal  // read by the field's type
	literals // a list of those
)

type spec struct {
	name    string
	on      Place
	summary string
	keys    []key
}

type key struct {
	name    string
	kind    valueKind
	summary string
	choices []string
	only    Place // narrower than the directive's places, if set
	items   bool  // may follow "items."
}

var (
	titleKey = key{name: "title", kind: text, summary: "The name that people see."}
	docKey   = key{name: "doc", kind: text,
		summary: "The description: a Markdown file, relative to the package, or a string constant."}
	namesKey  = key{name: "names", kind: choice, choices: nameCases, summary: "Renames plain parameters and named results."}
	groupKey  = key{name: "group", kind: text, summary: "The group that `--groups` selects it by."}
	nameCases = []string{"camel", "snake"}
	outputs   = []string{"text", "structured", "json"}
)

// table drives parsing, help and the reference page.
var table = []spec{
	{Tool, OnFunction, "Serves the function as a tool.", []key{
		{name: "name", kind: text, summary: "1 to 128 of `A-Z a-z 0-9 _ - .`. Default: the Go name in snake_case."},
		titleKey, docKey, groupKey, namesKey,
		{name: "router", kind: text, summary: "Puts it in a router of its own: `router=Write` generates `MCPRouterWrite`."},
		{name: "alias", kind: list, summary: "Other names that can be called, and are not listed."},
		{name: "readonly", summary: "Hint: it changes nothing. `--read-only` serves only these tools."},
		{name: "destructive", summary: "Hint: it may delete or overwrite."},
		{name: "idempotent", summary: "Hint: a repeated call changes nothing more."},
		{name: "openworld", summary: "Hint: it reaches outside systems."},
		{name: "timeout", kind: duration, summary: "Cancels a call that takes longer."},
		{name: "task", kind: flag, choices: []string{"required", "poll"},
			summary: "A long call becomes a task, for a client with the tasks extension. `required` refuses other clients. " +
				"`poll` works with any client, through an added tool `NAME_status`."},
		{name: "scope", kind: list, summary: "The OAuth scopes that a caller needs."},
		{name: "ui", kind: text, summary: "The `ui://` URI of its MCP Apps resource."},
		{name: "output", kind: choice, choices: outputs,
			summary: "`text` sends a result as JSON text alone, with no output schema. " +
				"`json` does so with `json.Marshal`, unwrapped and unchecked."},
		{name: "select", kind: list, summary: "Sends only these JSON paths of the result, such as `number,user.login`."},
		{name: "fields", kind: optionalList,
			summary: "Adds the argument `fields`, by which the caller chooses properties of the result. The value is its default."},
		{name: "budget", kind: size,
			summary: "Keeps the result's JSON within this size, such as `40KiB`, by dropping elements from the end of its list."},
		{name: "meta", kind: object, summary: "The tool's `_meta`."},
		{name: "icons", kind: array, summary: "The tool's `icons`."},
		{name: "nolint", kind: list, summary: "Lint rules to turn off for this tool."},
	}},
	{Prompt, OnFunction, "Serves the function as a prompt. Its arguments are scalars.", []key{
		{name: "name", kind: text, summary: "Default: the Go name in snake_case."},
		titleKey, docKey, groupKey, namesKey,
		{name: "meta", kind: object, summary: "The prompt's `_meta`."},
		{name: "icons", kind: array, summary: "The prompt's `icons`."},
	}},
	{Resource, OnFunction | OnPackage, "Serves the function, or a file, as a resource. " +
		"On the package clause, each line is one resource.", []key{
		{name: "uri", kind: text,
			summary: "Required. A URI, or an RFC 6570 template whose variables are fields of the argument struct."},
		{name: "name", kind: text, summary: "Default: the Go name in snake_case, or the file's name."},
		titleKey, groupKey, namesKey,
		{name: "mime", kind: text, summary: "The MIME type. Default: by the result's type, or the file's extension."},
		{name: "meta", kind: object, summary: "The `_meta` of the resource and of its contents, such as an MCP App's settings."},
		{name: "icons", kind: array, summary: "The resource's `icons`."},
		{name: "file", kind: text, only: OnPackage,
			summary: "A file in or under the package's folder, embedded at compile time."},
		{name: "description", kind: text, only: OnPackage, summary: "What the file is for. A function has its doc comment."},
	}},
	{Schema, OnField | OnType, "Adds JSON Schema keywords. Those of a type hold wherever it is used.", []key{
		{name: "title", kind: text, items: true, summary: "A short label."},
		{name: "minimum", kind: number, items: true, summary: "Numbers: the least value."},
		{name: "maximum", kind: number, items: true, summary: "Numbers: the greatest value."},
		{name: "exclusiveMinimum", kind: number, items: true, summary: "Numbers: values lie above it."},
		{name: "exclusiveMaximum", kind: number, items: true, summary: "Numbers: values lie below it."},
		{name: "multipleOf", kind: number, items: true, summary: "Numbers: divides every value."},
		{name: "minLength", kind: count, items: true, summary: "Strings: the fewest code points."},
		{name: "maxLength", kind: count, items: true, summary: "Strings: the most code points."},
		{name: "pattern", kind: text, items: true, summary: "Strings: an ECMA-262 regular expression, not anchored."},
		{name: "format", kind: text, items: true, summary: "Strings: a format, such as `email` or `uuid`."},
		{name: "enum", kind: literals, items: true, summary: "Scalars: the only values allowed."},
		{name: "default", kind: literal, summary: "Fills an absent argument, and so makes it optional."},
		{name: "examples", kind: literals, items: true, summary: "Sample values."},
		{name: "minItems", kind: count, items: true, summary: "Slices: the fewest elements."},
		{name: "maxItems", kind: count, items: true, summary: "Slices: the most elements."},
		{name: "uniqueItems", items: true, summary: "Slices and arrays: no element twice."},
		{name: "deprecated", items: true, summary: "Marks it as deprecated."},
		{name: "required", only: OnField,
			summary: "Must be present, whatever its type and tag say. A default is then only listed."},
		{name: "optional", only: OnField, summary: "May be absent."},
		{name: "readOnly", only: OnField, summary: "Leaves the field out of arguments. On an embedded field, covers its fields."},
		{name: "writeOnly", only: OnField, summary: "Leaves the field out of results. On an embedded field, covers its fields."},
		{name: "trim", only: OnField, summary: "Marks the slice that a tool's `budget` shortens."},
		{name: "closed", items: true, summary: "Structs: refuses unknown keys."},
		{name: "header", kind: optionalText, only: OnField,
			summary: "Mirrors a string, integer or boolean argument in an `Mcp-Param-` header (`x-mcp-header`). " +
				"Default: the property's name."},
		{name: "names", kind: choice, choices: nameCases, only: OnStruct, summary: "Names the fields whose `json` tag does not."},
		{name: "json", kind: object, items: true,
			summary: "The whole schema of a type with its own marshal methods, an `any` or a `json.RawMessage`."},
	}},
	{Enum, OnField | OnOtherType, "Limits a type to its constants. An integer type is then encoded by name.", []key{
		{name: "open", summary: "The constants are only examples. An integer type stays a number."},
		{name: "titles", summary: "In a form: shows each constant's comment as its title."},
		{name: "legacy", summary: "In a form: gives those titles as `enumNames`."},
	}},
	{Tuple, OnStruct, "Sends the struct as an array of its fields. Trailing `omitempty` fields are optional.", []key{
		{name: "rest", summary: "The last field, a slice, takes the remaining elements."},
	}},
	{Union, OnInterface, "Makes the interface one of the types in its package that implement it.", []key{
		{name: "discriminator", kind: text,
			summary: "The property that names the variant. " +
				"Without it, variants must differ in JSON kind, except for a union of structs in a result."},
	}},
	{Variant, OnStruct | OnOtherType, "Names a member of a union.", []key{
		{name: "name", kind: text, summary: "The discriminator's value. Default: the type's name in snake_case."},
	}},
	{Form, OnStruct, "Generates an elicitation schema and decoder. The fields are scalars, enums and lists of enums.", nil},
	{Type, OnPackage, "Maps a type that you cannot edit, in this package and in those that import it directly. " +
		"The type comes first, as in `//mcp:type example.com/money.Amount json={...}`. " +
		"It also takes the keys that `//mcp:schema` takes on a type.", []key{
		{name: "encode", kind: text, summary: "A function, or a method of the type, that converts it to another type for results."},
		{name: "decode", kind: text, summary: "A function that converts that other type to it for arguments."},
		{name: "description", kind: text, summary: "Replaces the type's comment."},
	}},
	{Config, OnPackage, "Generates `MCPConfigRouter` from a TOML config.", []key{
		{name: "file", kind: text, summary: "Required. The config, relative to the package."},
	}},
	{Package, OnPackage, "Sets defaults for the package.", []key{
		{name: "names", kind: choice, choices: nameCases, summary: "`names` for each struct and handler that it declares."},
		{name: "prefix", kind: text, summary: "Goes before each default tool and prompt name."},
		{name: "output", kind: choice, choices: outputs, summary: "`output` for each tool."},
		{name: "closed", choices: []string{"root"},
			summary: "`closed` for each struct that it declares, or with `root`, only for each tool's argument struct."},
		{name: "required", kind: choice, choices: []string{"json", "tag"},
			summary: "With `tag`, a field is required only if a tag or a directive says so. Default: `json`."},
		{name: "enums", kind: choice, choices: []string{"inferred", "marked"},
			summary: "With `marked`, only types marked `//mcp:enum` are limited to their constants. Default: `inferred`."},
		{name: "types", kind: choice, choices: []string{"json", "natural"},
			summary: "`natural` encodes `sql.NullString`, `url.URL` and the like as plain values. " +
				"Default: `json`, as encoding/json does."},
		{name: "strict", summary: "Turns lenient decoding off."},
		{name: "client", summary: "Generates `NewMCPClient`, a client with a typed method for each tool."},
		{name: "profiles", kind: list, summary: "Profiles to generate besides `exact` and `portable`."},
		{name: "structtags", kind: list, choices: []string{"gosdk", "invopop", "validator"},
			summary: "The struct tags to read: `gosdk` (the default) or `invopop`, and `validator`."},
		{name: "nolint", kind: list, summary: "Lint rules to turn off for every tool."},
	}},
}

func findSpec(name string) *spec {
	for i := range table {
		if table[i].name == name {
			return &table[i]
		}
	}
	return nil
}

func (s *spec) findKey(name string) *key {
	for i := range s.keys {
		if s.keys[i].name == name {
			return &s.keys[i]
		}
	}
	if s.name == Type {
		if k := findSpec(Schema).findKey(name); k != nil && (k.only == 0 || k.only&OnType != 0) {
			return k
		}
	}
	return nil
}

// Names returns the directives' names, in the order of the reference.
func Names() []string {
	names := make([]string, len(table))
	for i, s := range table {
		names[i] = s.name
	}
	return names
}

func (s *spec) keyNames() []string {
	var names []string
	for _, k := range s.keys {
		names = append(names, k.name)
	}
	if s.name == Type {
		for _, name := range findSpec(Schema).keyNames() {
			if s.findKey(name) != nil {
				names = append(names, name)
			}
		}
	}
	return names
}
