package main

//mcp:tuple
type Pair struct {
	Name  string
	Value float64
}

//mcp:tuple
type Bucket struct {
	Limit *float64
	Count uint32
}

//mcp:tuple
type Span struct {
	Name string
	End  float64 `json:",omitempty"`
}

//mcp:tuple rest
type Series struct {
	Name   string
	Values []float64
}

type Labelled struct {
	Pair Pair `json:"pair"`
}

type Histogram struct {
	Buckets []Bucket `json:"buckets"`
}

type Timings struct {
	CargoRunMS Histogram `json:"cargo_run_ms"`
}

type Status struct {
	Metrics Timings `json:"metrics"`
}

type Tree struct {
	Kids []Tree `json:"kids"`
}

// Holder is the argument and the result of the tools below.
type Holder[T any] struct {
	V T `json:"v"`
}

// Returns its argument.
//
//mcp:tool name=pair
func EchoPair(args Holder[Pair]) Holder[Pair] { return args }

// Returns its argument.
//
//mcp:tool name=bucket
func EchoBucket(args Holder[Bucket]) Holder[Bucket] { return args }

// Returns its argument.
//
//mcp:tool name=labelled
func EchoLabelled(args Holder[Labelled]) Holder[Labelled] { return args }

// Returns its argument.
//
//mcp:tool name=pairs
func EchoPairs(args Holder[[]Pair]) Holder[[]Pair] { return args }

// Returns its argument.
//
//mcp:tool name=span
func EchoSpan(args Holder[Span]) Holder[Span] { return args }

// Returns its argument.
//
//mcp:tool name=series
func EchoSeries(args Holder[Series]) Holder[Series] { return args }

// Returns its argument.
//
//mcp:tool name=status
func EchoStatus(args Status) Status { return args }

// Returns its argument.
//
//mcp:tool name=tree
func EchoTree(args Tree) Tree { return args }
