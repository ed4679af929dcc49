package compare

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Unknown stands for a field that a bundle does not record. It equals nothing, not even itself.
const Unknown = "not recorded"

// WorkloadField begins the name of each field that is a key of the configuration.
const WorkloadField = "Workload: "

// A Difference is a field that keeps two bundles from being comparable.
type Difference struct{ Field, A, B string }

// A field is a name for readers, and its path in raw.json.
type field struct{ name, path string }

const (
	mongoVersion = "environment/mongodb_version"
	syncService  = "config/service"
	uriOptions   = "environment/uri_options"
)

var (
	hostFields = []field{
		{"Suite hash", "provenance/suite/executable_source_sha256"},
		{"Go version", "environment/go"},
		{"CPU model", "environment/machdep.cpu.brand_string"},
		{"Core count", "environment/logical_cpus"},
		{"Host or container", "environment/mode"},
	}
	// deploymentFields count only where MongoDB was used.
	deploymentFields = []field{
		{"Engine's Go version", "provenance/build/go_version"},
		{"MongoDB version", mongoVersion},
		{"Topology: members", "environment/replica_member_count"},
		{"Topology: private deployment", "environment/private_deployment"},
		{"Write concern", "environment/write_concern"},
		{"Majority waits for the journal", "environment/majority_journal_default"},
		{"Authentication", "environment/authentication"},
		{"TLS", "environment/tls"},
	}
	// optionalFields are absent where there is nothing to say, so two bundles that lack one agree.
	optionalFields = []field{
		{"Build settings", "provenance/build_settings"},
		{"GOMAXPROCS", "environment/gomaxprocs"},
		{"CPU limit", "environment/cpu_limit"},
		{"Memory limit", "environment/memory_limit_bytes"},
		{"The server refused", "environment/refused_commands"},
	}
	// notWorkload lists the keys of "config" that have no effect on a time.
	notWorkload = []string{
		"timeout_ns", "report_path", "raw_path", "provenance_path",
		"blocks", "max_blocks", "budget_ns", "seed", "gate", "regress_percent", "pass_percent", "profile", "budgets",
	}
)

// An object is JSON read by key, since a struct cannot tell an absent key from false.
type object map[string]json.RawMessage

// Differences lists the fields in which two raw.json files are not known to agree.
func Differences(rawA, rawB []byte) (differences []Difference) {
	a, b := asObject(rawA), asObject(rawB)
	fields := hostFields
	if a.text(mongoVersion) != Unknown || b.text(mongoVersion) != Unknown {
		fields = slices.Concat(fields, deploymentFields)
	}
	for _, f := range fields {
		if d := (Difference{f.name, a.text(f.path), b.text(f.path)}); d.A != d.B || d.A == Unknown {
			differences = append(differences, d)
		}
	}
	// The first release recorded no options, and only its private deployments surely had none.
	options := Difference{"Connection options", a.text(uriOptions), b.text(uriOptions)}
	existing := a.text(mongoVersion) != Unknown && a.text("environment/private_deployment") == "false"
	if options.A != options.B || options.A == Unknown && existing {
		differences = append(differences, options)
	}
	for _, f := range optionalFields {
		if d := (Difference{f.name, a.text(f.path), b.text(f.path)}); d.A != d.B {
			differences = append(differences, d)
		}
	}
	if a.hidesService() || b.hidesService() {
		differences = append(differences, Difference{"Sync service (-service)", a.text(syncService), b.text(syncService)})
	}
	return append(differences, workloadDifferences(asObject(a["config"]), asObject(b["config"]))...)
}

// hidesService reports whether a sync run used a service of the user's, and did not name it.
// Its address is never recorded. Bundles of format 1 were comparable without a name, and stay so.
func (o object) hidesService() bool {
	first := slices.Contains([]string{"0", "1"}, o.text("bundle_format"))
	return !first && !slices.Contains([]string{Unknown, "built-in"}, o.text("config/remote")) && o.text(syncService) == Unknown
}

func workloadDifferences(a, b object) (differences []Difference) {
	both := object{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if d := (Difference{WorkloadField + key, a.text(key), b.text(key)}); d.A != d.B && !slices.Contains(notWorkload, key) {
			differences = append(differences, d)
		}
	}
	return differences
}

func asObject(text []byte) (o object) {
	_ = json.Unmarshal(text, &o) // anything else has no keys
	return o
}

// text returns the value at a path of keys, in a form that does not depend on the file's layout.
func (o object) text(path string) string {
	key, rest, nested := strings.Cut(path, "/")
	if nested {
		return asObject(o[key]).text(rest)
	}
	var value any
	if json.Unmarshal(o[key], &value) != nil || value == nil {
		return Unknown
	}
	if s, ok := value.(string); ok {
		return cmp.Or(s, Unknown)
	}
	canonical, _ := json.Marshal(value) // it has just been decoded
	return string(canonical)
}
