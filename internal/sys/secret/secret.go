// Package secret keeps credentials and the host's paths out of what a run
// prints and writes.
package secret

const redacted = "<redacted>"

// A String prints and marshals redacted. It holds a pointer so that even %v
// of a struct with an unexported String shows only an address.
type String struct{ value *string }

// New wraps a secret value.
func New(value string) String { return String{&value} }

// Reveal returns the value, for the one place that must use it.
func (s String) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

func (String) String() string { return redacted }

// MarshalText keeps the value out of JSON.
func (String) MarshalText() ([]byte, error) { return []byte(redacted), nil }
