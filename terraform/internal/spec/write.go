package spec

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Of is the cluster file that a wholly known configuration stands for.
func Of(config tftypes.Value) map[string]any { return cluster.write(config).(map[string]any) }

func (s shape) write(value tftypes.Value) any {
	if value.IsNull() {
		return nil
	}
	switch s.Type {
	case "number":
		number := as[big.Float](value)
		return json.Number(number.Text('f', -1))
	case "bool":
		return as[bool](value)
	case "json":
		return json.RawMessage(as[string](value))
	case "list":
		return s.writeList(as[[]tftypes.Value](value))
	case "map":
		entries := map[string]any{}
		for key, entry := range FieldsOf(value) {
			if !entry.IsNull() {
				entries[key] = s.Of.write(entry)
			}
		}
		return entries
	case "object":
		return s.writeObject(FieldsOf(value))
	}
	return as[string](value)
}

func (s shape) writeList(items []tftypes.Value) any {
	if len(items) == 0 && s.isBlockList() {
		return nil
	}
	if len(items) == 1 && slices.Contains(s.Words, as[string](items[0])) {
		return as[string](items[0])
	}
	list := []any{}
	for _, item := range items {
		list = append(list, s.Of.write(item))
	}
	return list
}

func (s shape) writeObject(fields Fields) any {
	mapping := map[string]any{}
	for _, a := range s.Attributes {
		if value := a.write(fields[a.Name]); value != nil && a.Key != "" {
			mapping[a.Key] = value
		}
	}
	whole, found := s.whole()
	if !found {
		return mapping
	}
	value := whole.write(fields[whole.Name])
	switch {
	case whole.Type == "bool" && (value == false || len(mapping) == 0):
		return value != false
	case whole.Type == "bool" || value == nil:
		return mapping
	case len(mapping) == 0:
		return value
	}
	// It cannot go with the others, and Quorate says so.
	mapping[whole.Name] = value
	return mapping
}

// whole is the attribute whose value takes the place of the mapping, such as `enabled`.
func (s shape) whole() (attribute, bool) {
	if len(s.Attributes) == 0 || s.Attributes[0].Key != "" {
		return attribute{}, false
	}
	return s.Attributes[0], true
}
