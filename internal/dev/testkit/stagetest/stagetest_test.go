package stagetest

import (
	"testing"

	"github.com/argonbench/argonbench/internal/mongodb"
)

func TestTheDevelopersDeploymentIsHidden(t *testing.T) {
	t.Setenv(mongodb.URIVariable, "mongodb://127.0.0.1:1")
	if Run(t); mongodb.EnvironmentURI() != "" {
		t.Error("a stage's test would use it")
	}
}
