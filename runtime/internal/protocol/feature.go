package protocol

// Feature is a part of the protocol that a revision may or may not have.
type Feature uint8

// The features. Each has a row in the table below.
const (
	// Core is what every revision has.
	Core Feature = iota + 1

	// Sessions start with initialize, which fixes the revision and the client's capabilities.
	Sessions
	// Batches are JSON-RPC arrays of messages.
	Batches
	// NotFoundCode is the error code -32002 for a resource that does not exist.
	NotFoundCode

	// Audio is the audio content block.
	Audio
	// ToolAnnotations are hints such as readOnlyHint.
	ToolAnnotations
	// ProgressMessages are the texts of progress notifications.
	ProgressMessages
	// CompletionsCapability is the server capability that announces completion/complete.
	CompletionsCapability

	// Titles are display names beside the names of tools, prompts, resources and servers.
	Titles
	// StructuredOutput is outputSchema and structuredContent.
	StructuredOutput
	// ResourceLinks are the resource_link content block.
	ResourceLinks
	// ItemMeta is _meta on the entries of lists and on content.
	ItemMeta
	// Elicitation lets a server show the user a form.
	Elicitation

	// Icons are the icons of listed items.
	Icons
	// ArgumentErrorResults report invalid arguments as a tool error, not as a JSON-RPC error.
	ArgumentErrorResults
	// FormChoices are form fields that are lists, or whose choices have titles under oneOf.
	FormChoices
	// URLElicitation lets a server ask the user to open a web page.
	URLElicitation
	// ElicitationIDs name each such page, so that a notification can say that the user has finished there.
	ElicitationIDs

	// Stateless requests each carry their own revision, capabilities and log level in _meta.
	Stateless
	// ResultTypes are resultType, and the server's identity in _meta, on every result.
	ResultTypes
	// CacheHints are ttlMs and cacheScope.
	CacheHints
	// RoundTrips ask the client for input with an input_required result, not with a request.
	RoundTrips
	// MirroredHeaders are the HTTP headers Mcp-Method, Mcp-Name and Mcp-Param-*, which repeat the body.
	MirroredHeaders
	// ErrorStatuses give some JSON-RPC errors an HTTP status other than 200.
	ErrorStatuses

	// FeatureCount is one more than the last feature.
	FeatureCount
)

// features gives the first and the last revision that has each feature.
var features = [FeatureCount]struct{ first, last Revision }{
	Core: {v20241105, Latest},

	Sessions:     {v20241105, v20251125},
	Batches:      {v20250326, v20250326},
	NotFoundCode: {v20241105, v20251125},

	Audio:                 {v20250326, Latest},
	ToolAnnotations:       {v20250326, Latest},
	ProgressMessages:      {v20250326, Latest},
	CompletionsCapability: {v20250326, Latest},

	Titles:           {v20250618, Latest},
	StructuredOutput: {v20250618, Latest},
	ResourceLinks:    {v20250618, Latest},
	ItemMeta:         {v20250618, Latest},
	Elicitation:      {v20250618, Latest},

	Icons:                {v20251125, Latest},
	ArgumentErrorResults: {v20251125, Latest},
	FormChoices:          {v20251125, Latest},
	URLElicitation:       {v20251125, Latest},
	ElicitationIDs:       {v20251125, v20251125},

	Stateless:       {v20260728, Latest},
	ResultTypes:     {v20260728, Latest},
	CacheHints:      {v20260728, Latest},
	RoundTrips:      {v20260728, Latest},
	MirroredHeaders: {v20260728, Latest},
	ErrorStatuses:   {v20260728, Latest},
}

// Has reports whether r has a feature. Unknown has none.
func (r Revision) Has(f Feature) bool { return features[f].first <= r && r <= features[f].last }

// Last returns the newest revision that has the feature.
func (f Feature) Last() Revision { return features[f].last }
