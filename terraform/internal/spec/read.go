package spec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Refreshed gives the state what has changed between two stored specs. The rest stays as its author wrote it.
func Refreshed(state tftypes.Value, before, now map[string]any) tftypes.Value {
	return cluster.refreshed(state, before, now)
}

// Imported gives the state every key of the spec.
func Imported(state tftypes.Value, spec map[string]any) tftypes.Value {
	return With(state, cluster.readFields(state.Type(), spec))
}

func (s shape) refreshed(state tftypes.Value, before, now any) tftypes.Value {
	if reflect.DeepEqual(before, now) {
		return state
	}
	oldMapping, wasMapping := before.(map[string]any)
	mapping, isMapping := now.(map[string]any)
	if s.Type == "object" && wasMapping && isMapping {
		if state.IsNull() {
			state = s.read(state.Type(), map[string]any{})
		}
		fields := Fields{}
		for _, a := range s.Attributes {
			fields[a.Name] = a.refreshed(FieldsOf(state)[a.Name], oldMapping[a.Key], mapping[a.Key])
		}
		return With(state, fields)
	}
	oldList, _ := before.([]any)
	list, _ := now.([]any)
	if items := as[[]tftypes.Value](state); s.isBlockList() && len(items) == len(oldList) && len(items) == len(list) {
		fresh := []tftypes.Value{}
		for index, item := range items {
			fresh = append(fresh, s.Of.refreshed(item, oldList[index], list[index]))
		}
		return tftypes.NewValue(state.Type(), fresh)
	}
	return s.read(state.Type(), now)
}

// read is null for a value of another form, such as a list of servers for their count.
func (s shape) read(typ tftypes.Type, value any) tftypes.Value {
	if value == nil && !s.isBlockList() {
		return tftypes.NewValue(typ, nil)
	}
	switch s.Type {
	case "list":
		list, _ := value.([]any)
		if word, isWord := value.(string); isWord {
			list = []any{word}
		}
		items := []tftypes.Value{}
		for _, item := range list {
			items = append(items, s.Of.read(typ.(tftypes.List).ElementType, item))
		}
		return tftypes.NewValue(typ, items)
	case "map":
		mapping, _ := value.(map[string]any)
		entries := Fields{}
		for key, entry := range mapping {
			entries[key] = s.Of.read(typ.(tftypes.Map).ElementType, entry)
		}
		return tftypes.NewValue(typ, entries)
	case "object":
		if mapping, isMapping := value.(map[string]any); isMapping {
			return tftypes.NewValue(typ, s.readFields(typ, mapping))
		}
		if whole, found := s.whole(); found {
			return tftypes.NewValue(typ, s.readFields(typ, map[string]any{whole.Key: value}))
		}
		return tftypes.NewValue(typ, nil)
	}
	return tftypes.NewValue(typ, s.readScalar(value))
}

func (s shape) readFields(typ tftypes.Type, mapping map[string]any) Fields {
	fields := Fields{}
	for _, a := range s.Attributes {
		fields[a.Name] = a.read(typ.(tftypes.Object).AttributeTypes[a.Name], mapping[a.Key])
	}
	return fields
}

func (s shape) readScalar(value any) any {
	if s.Type == "json" {
		text, _ := json.Marshal(value)
		return string(text)
	}
	switch value := value.(type) {
	case float64:
		if s.Type == "string" {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		if s.Type == "number" {
			return value
		}
	case bool:
		if s.Type == "bool" {
			return value
		}
	case string:
		if s.Type == "string" {
			return value
		}
	case map[string]any:
		// A taint is stored as fields.
		if taint, hasValue := value["value"]; hasValue {
			return fmt.Sprintf("%v=%v:%v", value["key"], taint, value["effect"])
		}
		return fmt.Sprintf("%v:%v", value["key"], value["effect"])
	}
	return nil
}
