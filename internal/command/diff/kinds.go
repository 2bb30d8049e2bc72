package diff

// Kind identifies the type of a change, for scripts. One kind can have different classes in an input
// and in an output.
type Kind string

// Changes to an entry.
const (
	entryAdded         Kind = "added"
	entryRemoved       Kind = "removed"
	entryRenamed       Kind = "renamed"
	aliasAdded         Kind = "alias-added"
	aliasRemoved       Kind = "alias-removed"
	scopeAdded         Kind = "scope-added"
	scopeRemoved       Kind = "scope-removed"
	budgetAdded        Kind = "budget-added"
	budgetChanged      Kind = "budget-changed"
	selectChanged      Kind = "select-changed"
	hintGained         Kind = "hint-gained"
	hintLost           Kind = "hint-lost"
	outputAdded        Kind = "output-added"
	outputRemoved      Kind = "output-removed"
	uiAdded            Kind = "ui-added"
	mimeChanged        Kind = "mime-changed"
	textChanged        Kind = "text-changed"
	extensionChanged   Kind = "extension-changed"
	taskSupportChanged Kind = "task-support-changed"
	unclassified       Kind = "unclassified"
)

// Changes to a schema, or to a prompt's arguments.
const (
	propertyAdded     Kind = "property-added"
	propertyRemoved   Kind = "property-removed"
	requiredAdded     Kind = "required-added"
	requiredRemoved   Kind = "required-removed"
	objectClosed      Kind = "object-closed"
	objectOpened      Kind = "object-opened"
	typeNarrowed      Kind = "type-narrowed"
	typeWidened       Kind = "type-widened"
	typeChanged       Kind = "type-changed"
	variantAdded      Kind = "variant-added"
	variantRemoved    Kind = "variant-removed"
	enumNarrowed      Kind = "enum-narrowed"
	enumWidened       Kind = "enum-widened"
	boundTightened    Kind = "bound-tightened"
	boundLoosened     Kind = "bound-loosened"
	constraintAdded   Kind = "constraint-added"
	constraintRemoved Kind = "constraint-removed"
	defaultAdded      Kind = "default-added"
	defaultChanged    Kind = "default-changed"
)
