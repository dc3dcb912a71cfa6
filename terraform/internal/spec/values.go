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

// Differ says that two configurations differ at a path in the spec. It is false for one inside a list, whose entries
// a path names by their own keys.
func Differ(a, b tftypes.Value, specPath string) bool {
	return cluster.differ(a, b, pathPart.FindAllString(specPath, -1))
}

func (s shape) differ(a, b tftypes.Value, parts []string) bool {
	if len(parts) == 0 || s.Type == "map" {
		return (s.isSet(a) || s.isSet(b)) && !a.Equal(b)
	}
	return slices.ContainsFunc(s.Attributes, func(each attribute) bool {
		return each.Key == parts[0] && each.differ(FieldsOf(a)[each.Name], FieldsOf(b)[each.Name], parts[1:])
	})
}
