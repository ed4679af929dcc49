package protocol

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Canonical turns a decoded document back into BSON, with the fields of each
// document sorted by name. This package cannot import a driver, so it knows the
// driver's types by their names, which are the same in versions 1 and 2.
func Canonical(document map[string]any) []byte {
	_, out := appendValue(make([]byte, 0, 512), document)
	return out
}

type field struct {
	name  string
	value any
}

var little = binary.LittleEndian

// appendValue appends a value's BSON, and returns the number of its BSON type.
func appendValue(out []byte, value any) (byte, []byte) {
	switch v := value.(type) {
	case nil:
		return 0x0A, out
	case float64:
		return 0x01, little.AppendUint64(out, math.Float64bits(v))
	case string:
		return 0x02, appendString(out, v)
	case bool:
		if v {
			return 0x08, append(out, 1)
		}
		return 0x08, append(out, 0)
	case int32:
		return 0x10, little.AppendUint32(out, uint32(v))
	case int64:
		return 0x12, little.AppendUint64(out, uint64(v))
	}
	v := reflect.ValueOf(value)
	switch {
	case v.Kind() == reflect.Map, v.Type().Name() == "D":
		return 0x03, appendFields(out, sortedFields(v))
	case v.Kind() == reflect.Slice:
		items := make([]field, v.Len())
		for i := range items {
			items[i] = field{strconv.Itoa(i), v.Index(i).Interface()}
		}
		return 0x04, appendFields(out, items)
	}
	return appendDriverValue(out, v)
}

func appendDriverValue(out []byte, v reflect.Value) (byte, []byte) {
	switch v.Type().Name() {
	case "Binary":
		subtype, data := byte(v.FieldByName("Subtype").Uint()), v.FieldByName("Data").Bytes()
		if subtype == 2 { // the old subtype repeats the length
			data = append(little.AppendUint32(nil, uint32(len(data))), data...)
		}
		return 0x05, append(append(little.AppendUint32(out, uint32(len(data))), subtype), data...)
	case "Undefined":
		return 0x06, out
	case "ObjectID":
		return 0x07, appendObjectID(out, v)
	case "DateTime":
		return 0x09, little.AppendUint64(out, uint64(v.Int()))
	case "Null":
		return 0x0A, out
	case "Regex":
		return 0x0B, append(out, v.FieldByName("Pattern").String()+"\x00"+v.FieldByName("Options").String()+"\x00"...)
	case "DBPointer":
		return 0x0C, appendObjectID(appendString(out, v.FieldByName("DB").String()), v.FieldByName("Pointer"))
	case "JavaScript":
		return 0x0D, appendString(out, v.String())
	case "Symbol":
		return 0x0E, appendString(out, v.String())
	case "Timestamp":
		return 0x11, little.AppendUint64(out, v.FieldByName("T").Uint()<<32|v.FieldByName("I").Uint())
	case "Decimal128":
		return 0x13, little.AppendUint64(little.AppendUint64(out, v.FieldByName("l").Uint()), v.FieldByName("h").Uint())
	case "MaxKey":
		return 0x7F, out
	case "MinKey":
		return 0xFF, out
	}
	return 0, fmt.Appendf(out, "%T", v.Interface()) // no BSON type, so it matches nothing
}

// sortedFields lists the fields of a map, or of a driver's ordered document.
func sortedFields(document reflect.Value) []field {
	fields := make([]field, 0, document.Len())
	if document.Kind() == reflect.Map {
		for entry := document.MapRange(); entry.Next(); {
			fields = append(fields, field{entry.Key().String(), entry.Value().Interface()})
		}
	} else {
		for i := range document.Len() {
			entry := document.Index(i)
			fields = append(fields, field{entry.Field(0).String(), entry.Field(1).Interface()})
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	return fields
}

func appendFields(out []byte, fields []field) []byte {
	start := len(out)
	out = append(out, 0, 0, 0, 0)
	for _, f := range fields {
		at := len(out)
		var kind byte
		kind, out = appendValue(append(append(append(out, 0), f.name...), 0), f.value)
		out[at] = kind
	}
	out = append(out, 0)
	little.PutUint32(out[start:], uint32(len(out)-start))
	return out
}

func appendString(out []byte, text string) []byte {
	return append(append(little.AppendUint32(out, uint32(len(text)+1)), text...), 0)
}

func appendObjectID(out []byte, id reflect.Value) []byte {
	for i := range id.Len() {
		out = append(out, byte(id.Index(i).Uint()))
	}
	return out
}
