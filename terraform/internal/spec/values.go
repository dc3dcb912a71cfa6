package spec

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Fields are an object's attributes, or a map's entries.
type Fields = map[string]tftypes.Value

// as gives the zero value for one that is null or unknown.
func as[T any](value tftypes.Value) T {
	var plain T
	_ = value.As(&plain)
	return plain
}

// FieldsOf is empty for a null or unknown object.
func FieldsOf(object tftypes.Value) Fields { return as[Fields](object) }

// With is a copy of the object that has these attributes.
func With(object tftypes.Value, changes Fields) tftypes.Value {
	fields := maps.Clone(FieldsOf(object))
	maps.Copy(fields, changes)
	return tftypes.NewValue(object.Type(), fields)
}

// Alike says that two configurations have the same blocks and set the same attributes, to whatever values.
func Alike(a, b tftypes.Value) bool { return cluster.alike(a, b) }

func (s shape) alike(a, b tftypes.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull()
	}
	if s.isBlockList() {
		return slices.EqualFunc(as[[]tftypes.Value](a), as[[]tftypes.Value](b), s.Of.alike)
	}
	return !slices.ContainsFunc(s.Attributes, func(each attribute) bool {
		return !each.alike(FieldsOf(a)[each.Name], FieldsOf(b)[each.Name])
	})
}

// Differ says that two configurations differ in the top-level key that a path in the spec begins with.
func Differ(a, b tftypes.Value, specPath string) bool {
	return slices.ContainsFunc(cluster.Attributes, func(each attribute) bool {
		return each.Key == pathPart.FindString(specPath) && !FieldsOf(a)[each.Name].Equal(FieldsOf(b)[each.Name])
	})
}
