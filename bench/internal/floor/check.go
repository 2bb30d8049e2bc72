package floor

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/bench/internal/work"
)

// check enforces the bounds that the measured tools' schemas state.
func check(args any) error {
	switch args := args.(type) {
	case *work.QuoteArgs:
		return checkProduct(args.SKU, args.Quantity)
	case *work.InvoiceArgs:
		if len(args.Lines) < 1 || len(args.Lines) > 1000 {
			return errors.New("there must be 1 to 1000 lines")
		}
		for i := range args.Lines {
			if err := checkLine(&args.Lines[i]); err != nil {
				return fmt.Errorf("line %d: %w", i, err)
			}
		}
	}
	return nil
}

func checkLine(line *work.Line) error {
	if line.Kind != "goods" && line.Kind != "service" && line.Kind != "licence" {
		return errors.New("kind must be goods, service or licence")
	}
	if line.UnitPrice < 0 {
		return errors.New("unit_price must be at least 0")
	}
	return checkProduct(line.SKU, line.Quantity)
}

func checkProduct(sku string, quantity int) error {
	if n := utf8.RuneCountInString(sku); n < 1 || n > 64 {
		return errors.New("sku must have 1 to 64 characters")
	}
	if quantity < 1 || quantity > 1000 {
		return errors.New("quantity must be from 1 to 1000")
	}
	return nil
}
