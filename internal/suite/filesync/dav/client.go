package dav

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// A Client talks to one folder of a service. It follows no redirect, which
// would carry credentials elsewhere and add a request to a timing.
type Client struct {
	base        *url.URL
	credentials Credentials
	http        *http.Client
}

// ParseURL reads the address of a service. Its errors never repeat it.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the URL must look like https://host/folder/")
	}
	if u.User != nil {
		return nil, fmt.Errorf("the URL holds an account, which others can read on a command line: put it in %s and %s", UserVariable, PasswordVariable)
	}
	return u, nil
}

// NewClient returns a client for the folder at base.
func NewClient(base *url.URL, credentials Credentials) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true
	return &Client{base, credentials, &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// NewName returns a name that nothing on a service has.
func NewName() string { return "argonbench-" + strings.ToLower(rand.Text()) }

// Head asks for the folder itself. A status that is no success is still an
// answer, so it comes back apart from the error.
func (c *Client) Head(ctx context.Context) (refusal *StatusError, err error) {
	err = c.call(ctx, http.MethodHead, "", nil, 0, io.Discard)
	if errors.As(err, &refusal) {
		return refusal, nil
	}
	return nil, err
}

// Put creates a file of size bytes. It asks the service to replace nothing.
func (c *Client) Put(ctx context.Context, name string, content io.Reader, size int64) error {
	return c.call(ctx, http.MethodPut, name, content, size, io.Discard)
}

// Get copies a file to w.
func (c *Client) Get(ctx context.Context, name string, w io.Writer) error {
	return c.call(ctx, http.MethodGet, name, nil, 0, w)
}

// MakeFolder creates a folder, and fails if it exists.
func (c *Client) MakeFolder(ctx context.Context, name string) error {
	return c.call(ctx, "MKCOL", name+"/", nil, 0, io.Discard)
}

// Delete removes a file, or a folder (whose name ends in a slash) and all in
// it. What is gone already is no error.
func (c *Client) Delete(ctx context.Context, name string) error {
	err := c.call(ctx, http.MethodDelete, name, nil, 0, io.Discard)
	if HasStatus(err, http.StatusNotFound) {
		return nil
	}
	return err
}

func (c *Client) call(ctx context.Context, method, name string, body io.Reader, size int64, w io.Writer) error {
	request, err := c.request(ctx, method, name, body, size)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.unanswered(ctx, method, err)
	}
	defer response.Body.Close()
	// To these requests, Multi-Status is a list of what failed.
	if response.StatusCode >= http.StatusMultipleChoices || response.StatusCode == http.StatusMultiStatus {
		return newStatusError(response)
	}
	if _, err := io.Copy(w, response.Body); err != nil {
		return c.unanswered(ctx, method, err)
	}
	return nil
}

func (c *Client) request(ctx context.Context, method, name string, body io.Reader, size int64) (*http.Request, error) {
	target := c.base
	if name != "" {
		target = c.base.JoinPath(name)
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = size
	for name, value := range c.credentials.Headers {
		request.Header.Set(name, value.Reveal())
	}
	if method == http.MethodPut {
		request.Header.Set("If-None-Match", "*")
	}
	return request, nil
}

func (c *Client) unanswered(ctx context.Context, method string, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%s to %s: %w", method, c.base.Host, context.Cause(ctx))
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL, whose query may hold a token
	}
	return fmt.Errorf("%s to %s got no whole answer (%w): check the address, and that the server is running", method, c.base.Host, err)
}

// NeverConnected reports whether err means that a request was never sent.
func NeverConnected(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
