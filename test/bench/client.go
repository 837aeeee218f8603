package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// workers is the number of requests that the load generator keeps in flight.
const workers = 16

// A request is one write to the API server. It is encoded before the clock starts, and its
// response is not decoded, because the load generator shares its cores with what it measures.
type request struct {
	method, path, contentType string
	body                      []byte
	// lean asks for as little as the operator does: no search for misspelt fields, and only metadata back.
	lean bool
}

// A job is a series of requests, each of which needs the one before it.
type job []request

func create(collection, format string, args ...any) request {
	return request{http.MethodPost, collection, "application/json", fmt.Appendf(nil, format, args...), false}
}

func patch(kind types.PatchType, path, format string, args ...any) request {
	return request{http.MethodPatch, path, string(kind), fmt.Appendf(nil, format, args...), false}
}

// client sends raw JSON to an API server, with no rate limit of its own.
type client struct{ rest rest.Interface }

func newClient(config *rest.Config) (client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.DisableCompression = true
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	c, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return client{}, err
	}
	return client{c}, nil
}

// send runs the jobs on the pool of workers, and stops at the first error.
func (c client) send(ctx context.Context, jobs ...job) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, j := range jobs {
		group.Go(func() error {
			for _, r := range j {
				call := c.rest.Verb(r.method).AbsPath(r.path).SetHeader("Content-Type", r.contentType).Body(r.body)
				if r.lean {
					call.Param("fieldValidation", "Ignore").
						SetHeader("Accept", "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
				}
				if err := call.Do(ctx).Error(); err != nil {
					return fmt.Errorf("%s %s: %w", r.method, r.path, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// list reads a collection from storage, page by page.
func (c client) list(ctx context.Context, collection string) ([]object, error) {
	var all []object
	for next := ""; ; {
		body, err := c.rest.Get().AbsPath(collection).Param("limit", "2000").Param("continue", next).DoRaw(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", collection, err)
		}
		var page struct {
			Metadata struct{ Continue string }
			Items    []object
		}
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, fmt.Errorf("listing %s: %w", collection, err)
		}
		all = append(all, page.Items...)
		if next = page.Metadata.Continue; next == "" {
			return all, nil
		}
	}
}
