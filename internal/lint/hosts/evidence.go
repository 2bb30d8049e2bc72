package hosts

import "slices"

// Rules returns the host table.
func Rules() []Rule {
	return slices.Concat(listRules, validityRules, portableRules, subsetRules)
}

func report(thread string) Evidence { return Evidence{Reported, "https://github.com/" + thread} }

func source(file string) Evidence { return Evidence{Source, "https://github.com/" + file} }

func secondHand(where string) Evidence { return Evidence{SecondHand, where} }

var (
	clientTests     = Evidence{Tested, "test/hosts/client_test.go"}
	projectionTests = Evidence{Tested, "test/hosts/property_test.go"}
	vscodeSchemas   = source("microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts")
	vscodeArguments = source("microsoft/vscode-copilot-chat/blob/c4ff006460fec675871e720e72bb6482e930daaa/src/extension/tools/common/toolsService.ts")
	codexSchemas    = source("openai/codex/blob/1048c68e183b97cfec9f78d5c2b951b026350c07/codex-rs/tools/src/json_schema.rs")
	zedSchemas      = source("zed-industries/zed/blob/3442c3d04b3bca3e3f702c70a7e792587a4c6b7b/crates/language_model/src/tool_schema.rs")
	pythonResults   = source("modelcontextprotocol/python-sdk/blob/57394b0548d1e2dc2dce8d67d84985769df3b8bb/src/mcp/client/session.py")
	geminiArguments = source("google-gemini/gemini-cli/blob/02ca8a43f2fa70bbe2d8c86c4b2d902ccddef6de/packages/core/src/utils/schemaValidator.ts")
	genAISchemas    = source("googleapis/js-genai/blob/a79ec8f7c9506ecbe13028df9b6a1f8e5d757018/src/_transformers.ts")
	goHeaders       = Evidence{Source, "mcp/streamable_headers.go in the Go SDK 1.9.1"}
	openAINames     = Evidence{Documented, "https://github.com/openai/openai-python/blob/9c23e2dda7b4d6f61f3123ad89e01ad0e80e6fa9/src/openai/types/shared/function_definition.py"}
	ajvTests        = Evidence{Tested, "test/hosts/ajv_test.go"}
	typescript2     = Evidence{Source, "the package @modelcontextprotocol/client 2.6.0"}
	anthropicRules  = secondHand("Anthropic's schema rules for structured outputs, as other projects quote them")
	openAIRules     = secondHand("OpenAI's guide to structured outputs")
	studioIssues    = Evidence{Documented, "https://learn.microsoft.com/mt-mt/microsoft-copilot-studio/mcp-troubleshooting"}
	ollamaFields    = report("ollama/ollama/issues/17142")
)

const (
	refusesRequest = "refuses the whole request"
	refusesList    = "fails the whole tools/list"
)

var listRules = []Rule{
	{"tool-name", "A tool name that is empty, over 64 characters, or not made of letters, digits, `_` and `-`",
		"rename the tool", []Effect{
			{"anthropic", Either, Error, refusesRequest + " for other characters, unless the host renames the tool",
				report("github/copilot-cli/issues/1879")},
			{"openai", Either, Error, refusesRequest + ", unless the host renames the tool", openAINames},
		}},
	{"long-name", "A tool name over 48 characters, which leaves under 12 for the server's", "shorten the name", []Effect{
		{"cursor", Either, Warning, "hides a tool once the server's name and its own reach 60 characters",
			report("ComposioHQ/composio/issues/2788")},
	}},
	{"property-name", "An argument's name that is over 64 characters, or not made of letters, digits, `_`, `.` and `-`",
		"rename the property", []Effect{
			{"anthropic", Input, Error, refusesRequest, report("decocms/studio/pull/6874")},
		}},
	{"no-description", "A tool with no description", "describe the tool", []Effect{
		{"bedrock", Either, Warning, "refuses an empty description, unless the host supplies one",
			secondHand("LibreChat's issue tracker")},
		{"vscode", Either, Warning, "shows the model a placeholder", vscodeSchemas},
	}},
	{"long-description", "A tool's description over 2,048 characters", "shorten it, or put what matters first", []Effect{
		{"claude-code", Either, Warning, "silently truncates it", secondHand("Claude Code's MCP documentation")},
	}},
	{"long-property-description", "A description inside a schema over 1,024 characters",
		"shorten it, or put what matters first", []Effect{
			{"vscode", Input, Note, "cuts it for GPT-4 models", vscodeSchemas},
		}},
	{"schema-size", "An input schema over 4,000 bytes", "shorten the descriptions, or split the tool", []Effect{
		{"codex", Input, Warning, "strips its descriptions, and then its depth, past a budget of 4,000 to 5,000 bytes",
			secondHand("Codex's pull requests")},
	}},
	{"over-100-tools", "More than 100 tools", "serve fewer at a time, in groups", []Effect{
		{"windsurf", Either, Warning, "allows 100 tools over all servers", secondHand("articles on Windsurf")},
	}},
	{"over-128-tools", "More than 128 tools", "serve fewer at a time, in groups", []Effect{
		{"openai", Either, Warning, "refuses a request that carries them all",
			secondHand("error messages quoted in clients' code")},
	}},
}

var validityRules = []Rule{
	{"invalid-schema", "A schema that the draft-07 metaschema refuses", "correct the keyword", []Effect{
		{"vscode", Input, Error, refusesRequest, vscodeSchemas},
		{"ts-sdk-1", Output, Warning, refusesList + " if the schema does not compile", clientTests},
		{"python-sdk", Output, Error, "fails every call of the tool", pythonResults},
		{"gemini-cli", Input, Warning, "stops checking arguments", geminiArguments},
	}},
	{"root-type", "A schema whose root is not `\"type\": \"object\"`, or has a `properties` or `required` of the wrong kind",
		"make the root an object", []Effect{
			{"ts-sdk-1", Either, Error, refusesList, clientTests},
			{"vscode", Input, Error, "shows the model no arguments, or refuses the request", vscodeSchemas},
		}},
	{"dangling-ref", "A `$ref` to nothing, or to another document", "define the target inside the schema", []Effect{
		{"ts-sdk-1", Output, Error, refusesList, clientTests},
		{"codex", Input, Error, "takes the value for a string", codexSchemas},
		{"vscode", Input, Warning, "stops checking arguments", vscodeArguments},
		{"gemini-cli", Input, Warning, "stops checking arguments", geminiArguments},
	}},
	{"pattern-syntax", "A pattern that JavaScript refuses under its `u` flag, such as `[\\w-.]`, `\\:` or `(?i)`",
		"correct the pattern", []Effect{
			{"ts-sdk-1", Output, Error, refusesList, clientTests},
			{"vscode", Input, Warning, "stops checking arguments", vscodeArguments},
			{"gemini-cli", Input, Warning, "stops checking arguments", geminiArguments},
		}},
	{"dialect-name", "A `$schema` other than 2020-12", "leave `$schema` out", []Effect{
		{"claude-code", Output, Error, "fails every call of the tool (seen for draft-07)",
			report("anthropics/claude-code/issues/88882")},
		{"ts-sdk-2", Output, Warning, "fails every call, unless it is draft-06 or later", typescript2},
	}},
	{"items-list", "Draft-07's list in `items`, with no `$schema` that names an older dialect",
		"write the tuple with `prefixItems`", []Effect{
			{"python-sdk", Output, Error, "fails every call of the tool", pythonResults},
		}},
	{"shared-id", "One `$id` on different output schemas", "leave `$id` out", []Effect{
		{"ts-sdk-1", Output, Error, "checks both tools' results against the first schema", clientTests},
	}},
	{"header", "An `x-mcp-header` that is not on a string, integer or boolean reached through `properties` alone, " +
		"or whose name is invalid or taken",
		"give each header a plain property and a name of its own", []Effect{
			{"go-sdk", Input, Error, "drops the tool", goHeaders},
			{"ts-sdk-2", Input, Error, "drops the tool over HTTP", typescript2},
		}},
}

var portableRules = []Rule{
	{"tuple", "`prefixItems` beside an `items` that does not accept every position",
		"make `items` the `anyOf` of the positions, and set `maxItems`", []Effect{
			{"ts-sdk-1", Output, Error, "refuses valid results", clientTests},
			{"cursor", Output, Error, "refuses valid results", report("ScriptedAlchemy/agent-bundle/issues/563")},
			{"", Input, Warning, "one that checks arguments as non-strict draft-07 refuses valid calls", ajvTests},
			{"gemini-cli", Input, Warning, "refuses valid calls, unless `$schema` names 2020-12", geminiArguments},
		}},
	{"dialect-gap", "A keyword that draft-07 ignores, where ignoring it refuses more: " +
		"under `not`, `if`, `oneOf` or a counted `contains`; `minContains: 0`",
		"say it with keywords of both dialects", []Effect{
			{"ts-sdk-1", Output, Warning, "may refuse valid results", clientTests},
			{"", Input, Warning, "one that checks arguments as non-strict draft-07 may refuse valid calls", projectionTests},
		}},
	{"empty-tuple", "An empty `prefixItems`, which 2020-12 does not allow", "leave it out", []Effect{
		{"", Either, Warning, "a validator that checks schemas refuses this one", ajvTests},
	}},
	{"boolean-property", "`true` or `false` as a property's schema", "write an object schema", []Effect{
		{"ts-sdk-1", Either, Error, refusesList, clientTests},
		{"claude-code", Input, Error, "silently drops every tool of the server", report("anthropics/claude-code/issues/92900")},
		{"opencode", Input, Error, refusesList, report("anomalyco/opencode/issues/49464")},
		{"python-sdk", Input, Warning, refusesList + " (seen in 2.0.0)", report("NousResearch/hermes-agent/issues/101669")},
	}},
	{"root-properties", "An input with no `properties`", "add `\"properties\": {}`", []Effect{
		{"openai", Input, Error, refusesRequest, report("github/github-mcp-server/issues/1548")},
	}},
	{"root-combinator", "`oneOf`, `anyOf`, `allOf` or a condition at the root of an input",
		"list the properties of every alternative at the root, and check the rest in the server", []Effect{
			{"anthropic openai", Input, Error, refusesRequest + " for `oneOf`, `anyOf` and `allOf`",
				report("makenotion/notion-mcp-server/issues/340")},
			{"vscode", Input, Warning, "deletes the keyword", vscodeSchemas},
		}},
	{"flattened-root", "A union at the root of an input, served flattened, with a property that one of its open alternatives lacks",
		"close the alternatives, or make the union a property", []Effect{
			{"", Input, Note, "one that checks arguments refuses another alternative's key if its value has the wrong type, " +
				"where the server would ignore it", projectionTests},
		}},
	{"array-items", "An array with no `items`, or with `items: false`", "give `items` a schema", []Effect{
		{"vscode", Input, Error, refusesRequest, vscodeSchemas},
		{"openai", Input, Error, refusesRequest + " if `items` is missing", report("phuc-nt/mcp-atlassian-server/issues/2")},
		{"codex", Input, Warning, "takes the elements for strings", codexSchemas},
	}},
	{"untyped", "A value with no `type`", "list its types in an `anyOf`", []Effect{
		{"gemini", Input, Error, refusesRequest, report("piwheels/packages/issues/503")},
		{"claude-code", Input, Warning, "sends the value as a string", report("anthropics/claude-code/issues/82652")},
		{"codex", Input, Warning, "guesses a type, and string if nothing hints at another", codexSchemas},
	}},
	{"type-list", "A list in `type`", "use one type, or an `anyOf`", []Effect{
		{"gemini", Input, Error, refusesRequest, report("taylorwilsdon/google_workspace_mcp/issues/1099")},
		{"cursor", Input, Error, "refuses valid calls (seen in 2025)", report("cursor/cursor/issues/3778")},
		{"copilot-studio", Input, Warning, "cuts the schema short", studioIssues},
		{"opencode", Input, Warning, "has every request to a Gemini model refused, for an array that may be null",
			report("anomalyco/opencode/issues/48073")},
	}},
	{"unicode-pattern", "`\\p{…}` in a `pattern`", "check it in the server, and describe it", []Effect{
		{"openai", Input, Error, refusesRequest, report("BerriAI/litellm/pull/40485")},
	}},
	{"free-object", "An object inside an input with neither properties nor `additionalProperties`",
		"say `\"additionalProperties\": true`", []Effect{
			{"zed", Input, Note, "tells the model that it takes no keys", zedSchemas},
		}},
}

var subsetRules = []Rule{
	{"fallback", "A tool that a profile cannot express", "change that type, or serve this tool to other hosts only", []Effect{
		{"", Input, Warning, "gets the tool's portable form", projectionTests},
	}},
	{"unseen-keywords", "Constraints and defaults beyond types and enums", "repeat them in the description", []Effect{
		{"codex", Input, Note, "does not show them to the model", codexSchemas},
		{"ollama", Input, Note, "does not show them to the model", ollamaFields},
	}},
	{"reference", "`$ref` in an input", "inline the target", []Effect{
		{"zed-gemini", Input, Error, "cannot send the tool", zedSchemas},
		{"copilot-studio", Input, Error, "hides the tool", studioIssues},
		{"ollama", Input, Warning, "drops the reference", ollamaFields},
	}},
	{"keyword-name", "A property named `if`, `then`, `else` or `$ref`", "rename the property", []Effect{
		{"zed-gemini", Input, Error, "cannot send the tool", zedSchemas},
	}},
	{"exclusive-bound", "`exclusiveMinimum` or `exclusiveMaximum`", "use an inclusive bound", []Effect{
		{"gemini", Input, Error, refusesRequest, report("hideya/langchain-mcp-tools-ts/issues/36")},
		{"copilot-studio", Input, Warning, "throws an exception on `exclusiveMinimum`", studioIssues},
	}},
	{"grammar", "A `pattern` that is not anchored at both ends, or a `maxLength` of 2,000 or more",
		"check it in the server, and describe it", []Effect{
			{"llama-cpp", Input, Warning, "has refused every request, for the pattern; the length is known second-hand",
				report("openclaw/openclaw/issues/113562")},
		}},
	{"gemini-keyword", "A keyword outside Gemini's subset of OpenAPI, such as `const` or `additionalProperties`",
		"leave it out, and check in the server what it asserted", []Effect{
			{"gemini", Input, Error, refusesRequest + ", unless the host strips it", report("pizza-bot-app/pizza-bot/issues/62")},
		}},
	{"gemini-header", "`x-mcp-header` in an input", "leave it out, and do not require the header", []Effect{
		{"gemini zed-gemini", Input, Error, refusesRequest + " (seen in Zed 1.15)", report("zed-industries/zed/issues/62539")},
	}},
	{"gemini-nullable", "A description beside an `anyOf` of one type and null", "move it into the non-null branch", []Effect{
		{"gemini", Input, Note, "loses the description, if the request is made with Google's JavaScript SDK", genAISchemas},
	}},
	{"gemini-enum", "An enum with a value that is not a string, or is empty", "list the values in the description", []Effect{
		{"gemini", Input, Error, refusesRequest + "; for the empty string this is second-hand",
			report("weave-os/router/pull/65")},
	}},
	{"gemini-format", "A string `format` other than `date-time`", "name the format in the description", []Effect{
		{"gemini", Input, Error, refusesRequest + " (seen in 2025)", report("hideya/langchain-mcp-tools-ts/issues/36")},
	}},
	{"gemini-map", "An object inside an input with no properties", "declare its properties", []Effect{
		{"gemini", Input, Warning, "has refused the whole request", secondHand("workarounds in clients' code")},
	}},
	{"open-object", "An object without `\"additionalProperties\": false`", "close the object", []Effect{
		{"openai-strict", Input, Error, refusesRequest, report("github/github-mcp-server/issues/2011")},
		{"anthropic-strict", Input, Error, refusesRequest, anthropicRules},
	}},
	{"optional-property", "A property that is not required", "require it, allow null, and take null for absent", []Effect{
		{"openai-strict", Input, Error, refusesRequest, report("vercel/ai/issues/7082")},
	}},
	{"openai-keyword", "A keyword or a `format` outside OpenAI's strict subset",
		"check it in the server, and describe it", []Effect{
			{"openai-strict", Input, Error, "may refuse the whole request", openAIRules},
		}},
	{"openai-size", "Over 5,000 properties, 10 levels of objects or 1,000 enum values in one input", "split the tool", []Effect{
		{"openai-strict", Input, Error, refusesRequest, openAIRules},
	}},
	{"anthropic-keyword", "A keyword outside Anthropic's strict subset, such as a bound; `anyOf` beside `type`; recursion",
		"check it in the server, and describe it", []Effect{
			{"anthropic-strict", Input, Error, refusesRequest, anthropicRules},
		}},
	{"anthropic-size", "Over 20 tools, 24 optional properties or 16 unions in the list",
		"mark only some tools as strict, or serve fewer at a time", []Effect{
			{"anthropic-strict", Either, Warning, "refuses a request in which they are all strict", anthropicRules},
		}},
}
