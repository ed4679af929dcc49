package dav

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/argonbench/argonbench/internal/sys/secret"
)

// The variables that hold an account on a real service.
const (
	UserVariable     = "WEBDAV_USER"
	PasswordVariable = "WEBDAV_PASSWORD"
)

// Credentials are what a service needs to let a client in.
type Credentials struct {
	User, Password secret.String
	Headers        map[string]secret.String // Authorization among them, if there is a user
}

// CredentialsFromEnv reads an account, and headers given as Name=VARIABLE with
// commas between them.
func CredentialsFromEnv(headerEnv string) (Credentials, error) {
	user, password := os.Getenv(UserVariable), os.Getenv(PasswordVariable)
	c := Credentials{secret.New(user), secret.New(password), map[string]secret.String{}}
	if user != "" {
		c.Headers["Authorization"] = secret.New("Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	} else if password != "" {
		return c, fmt.Errorf("%s is set, but %s is not", PasswordVariable, UserVariable)
	}
	for pair := range strings.FieldsFuncSeq(headerEnv, func(r rune) bool { return r == ',' }) {
		name, value, err := readHeader(pair)
		if err != nil {
			return c, err
		}
		c.Headers[name] = secret.New(value)
	}
	return c, nil
}

// readHeader's errors never repeat what follows the name: by mistake, it may
// be the secret itself.
func readHeader(pair string) (name, value string, err error) {
	name, variable, ok := strings.Cut(pair, "=")
	if name = strings.TrimSpace(name); !ok || !httpguts.ValidHeaderFieldName(name) {
		return "", "", errors.New("-header-env takes Name=VARIABLE, such as Authorization=MY_TOKEN, where the variable holds the header's value")
	}
	value = strings.TrimSpace(os.Getenv(strings.TrimSpace(variable)))
	if value == "" {
		return "", "", fmt.Errorf("-header-env %s: that environment variable is empty or not set; give the variable's name, not its value, and export it", name)
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return "", "", fmt.Errorf("-header-env %s: the value holds a line break or another control character", name)
	}
	return http.CanonicalHeaderKey(name), value, nil
}

// HideIn teaches a scrubber the secrets.
func (c Credentials) HideIn(scrubber *secret.Scrubber) {
	scrubber.Hide(c.Password)
	for _, value := range c.Headers {
		scrubber.Hide(value)
		if _, token, ok := strings.Cut(value.Reveal(), " "); ok {
			scrubber.Hide(secret.New(token)) // as it would be logged without its "Bearer"
		}
	}
}
