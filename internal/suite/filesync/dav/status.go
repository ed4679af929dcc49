package dav

import (
	"errors"
	"fmt"
	"net/http"
)

// A StatusError is a service's refusal, with what to do about it.
type StatusError struct {
	Status       int
	method, host string
	location     string
}

func newStatusError(response *http.Response) *StatusError {
	e := &StatusError{Status: response.StatusCode, method: response.Request.Method, host: response.Request.URL.Host}
	if to, err := response.Location(); err == nil && e.Status < http.StatusBadRequest {
		e.location = to.Scheme + "://" + to.Host + to.EscapedPath() // its query may hold a token
	}
	return e
}

// HasStatus reports whether err is a refusal with that status.
func HasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && refusal.Status == status
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %s with %d %s: %s", e.host, e.method, e.Status, http.StatusText(e.Status), e.advice())
}

// AtTheDoor reports whether the request was turned away or sent elsewhere,
// perhaps by a proxy, before it reached the files.
func (e *StatusError) AtTheDoor() bool {
	return e.location != "" || e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden
}

func (e *StatusError) advice() string {
	if e.location != "" {
		return fmt.Sprintf("it redirects to %q, and redirects are not followed; pass the folder's final URL", e.location)
	}
	switch e.Status {
	case http.StatusMultiStatus:
		return "it did only part of that; some files may be locked"
	case http.StatusUnauthorized:
		return fmt.Sprintf("the credentials are missing or wrong; set %s and %s, or pass -header-env Authorization=VARIABLE", UserVariable, PasswordVariable)
	case http.StatusForbidden:
		return "this account may not do that here; use a folder that it can write to"
	case http.StatusRequestEntityTooLarge:
		return "the file is larger than the service accepts; raise the upload limit of the service, or of the proxy in front of it"
	case http.StatusNotFound, http.StatusConflict:
		return "the URL must name a folder that exists"
	case http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return "the URL must name a WebDAV folder that can be written to"
	case http.StatusInsufficientStorage:
		return "the service is out of space"
	default:
		return "see the service's log"
	}
}
