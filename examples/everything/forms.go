package main

// Account is a form of two required texts.
//
//mcp:form
type Account struct {
	// User's response
	Username string `json:"username"`
	// User's email address
	Email string `json:"email"`
}

// Name is a form that asks for a name.
//
//mcp:form
type Name struct {
	Name string `json:"name"`
}

// Color is a form that asks for a color.
//
//mcp:form
type Color struct {
	Color string `json:"color"`
}

// Confirmation is a form of one check box.
//
//mcp:form
type Confirmation struct {
	OK bool `json:"ok"`
}

// Background is a form that a prompt shows.
//
//mcp:form
type Background struct {
	Context string `json:"context"`
}

// Profile is a form with a default of each type. The conformance suite fails
// on any other values, the placeholder name included.
//
//mcp:form
type Profile struct {
	//mcp:schema default="John Doe"
	Name string `json:"name"`
	//mcp:schema default=30
	Age int `json:"age"`
	//mcp:schema default=95.5
	Score float64 `json:"score"`
	//mcp:schema enum=active,inactive,pending default=active
	Status string `json:"status"`
	//mcp:schema default=true
	Verified bool `json:"verified"`
}

// Choices is a form with every kind of choice.
//
//mcp:form
type Choices struct {
	UntitledSingle Plain    `json:"untitledSingle"`
	TitledSingle   Titled   `json:"titledSingle"`
	LegacyEnum     Legacy   `json:"legacyEnum"`
	UntitledMulti  []Plain  `json:"untitledMulti"`
	TitledMulti    []Titled `json:"titledMulti"`
}

// Plain is a choice that is shown by its values.
type Plain string

// The values of Plain.
const (
	PlainOne   Plain = "option1"
	PlainTwo   Plain = "option2"
	PlainThree Plain = "option3"
)

// Titled is a choice that is shown by its titles.
//
//mcp:enum titles
type Titled string

// The values of Titled.
const (
	TitledOne   Titled = "value1" // First Option
	TitledTwo   Titled = "value2" // Second Option
	TitledThree Titled = "value3" // Third Option
)

// Legacy is a choice whose titles are sent in the older way.
//
//mcp:enum legacy
type Legacy string

// The values of Legacy.
const (
	LegacyOne   Legacy = "opt1" // Option One
	LegacyTwo   Legacy = "opt2" // Option Two
	LegacyThree Legacy = "opt3" // Option Three
)
