package host

import "slices"

// Recipes lists the plugins for which a recipe is shipped, by their manifests' ids.
func Recipes() []string { return []string{"nextcloud-sync", "remotely-save", "sync-engine"} }

// Recipe returns the CommonJS source of a plugin's shipped recipe, or nil if it has none.
func Recipe(id string) []byte {
	if !slices.Contains(Recipes(), id) {
		return nil
	}
	text, _ := source.ReadFile("node/recipes/" + id + ".cjs") // it is embedded
	return text
}

// OwnSyncs returns the CommonJS source of the class that times sync-on-change.
func OwnSyncs() []byte {
	text, _ := source.ReadFile("node/recipes/on-change.cjs") // it is embedded
	return text
}

// StartedByHand is the deviation of a run in which the plugin did not sync on change.
const StartedByHand = "The benchmark started each daily sync itself, not sync-on-change."
