package subject

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

// An api is a client of one console process.
type api struct {
	address string
	client  *http.Client
}

// newAPI uses no proxy and follows no redirect, so it reaches that address alone.
func newAPI(address string, patience time.Duration) api {
	return api{address, &http.Client{
		Timeout:       patience,
		Transport:     &http.Transport{},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// get decodes the answer into reply, unless that is nil.
func (a api) get(ctx context.Context, path string, reply any) error {
	return a.call(ctx, http.MethodGet, path, nil, reply)
}

func (a api) post(ctx context.Context, path string, fields map[string]any) error {
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return a.call(ctx, http.MethodPost, path, body, nil)
}

func (a api) call(ctx context.Context, method, path string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+a.address+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		complaint, _ := io.ReadAll(io.LimitReader(response.Body, 1000)) // the status may have to do
		err = fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(complaint))
	case reply == nil:
		_, err = io.Copy(io.Discard, response.Body)
	default:
		err = json.NewDecoder(response.Body).Decode(reply)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}
