package model

import "slices"

// IsUntagged reports whether a union is of several structs and has no
// discriminator. Its JSON does not say which variant it is, so it can be
// encoded but not decoded.
func (b *Body) IsUntagged() bool {
	return b.Discriminator == "" && len(b.Variants) > 1 &&
		!slices.ContainsFunc(b.Variants, func(v Variant) bool { return v.Type.Kind != Struct })
}
