package proxy

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Frozen is a lag that lasts until it is changed.
const Frozen = 24 * time.Hour

// Lag makes the operator's cache of one resource run behind by d. Live reads are not affected.
func (p *Proxy) Lag(resource string, d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lags[resource] = d
}

// Expire ends the watches of one resource with 410 Gone, so that the events on
// their way are lost and the operator has to list again. It reports whether there was one.
func (p *Proxy) Expire(resource string) (expired bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for w := range p.watches {
		if w.resource == resource {
			w.expire()
			expired = true
		}
	}
	return expired
}

// Watches reports whether the operator is watching a resource.
func (p *Proxy) Watches(resource string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for w := range p.watches {
		if w.resource == resource {
			return true
		}
	}
	return false
}

// awaitLag returns true once what happened at a time may be seen, or false if ctx ends first.
func (p *Proxy) awaitLag(ctx context.Context, resource string, at time.Time) bool {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		p.mu.Lock()
		lag := p.lags[resource]
		p.mu.Unlock()
		if time.Since(at) >= lag {
			return true
		}
	}
	return false
}

type watch struct {
	resource string
	expire   context.CancelFunc
}

type frame struct {
	at   time.Time
	text []byte
}

func (p *Proxy) interposeOnWatch(response *http.Response) error {
	request, ours := parse(response.Request)
	if !ours || response.StatusCode != http.StatusOK || response.Request.URL.Query().Get("watch") != "true" {
		return nil
	}
	ctx, cancel := context.WithCancel(response.Request.Context())
	w, upstream := &watch{request.Resource, cancel}, response.Body
	reader, writer := io.Pipe()
	response.Body = reader
	p.mu.Lock()
	p.watches[w] = true
	p.mu.Unlock()

	go func() {
		p.relay(ctx, w.resource, readFrames(ctx, upstream), writer)
		p.mu.Lock()
		delete(p.watches, w)
		p.mu.Unlock()
		if ctx.Err() != nil {
			_ = json.NewEncoder(writer).Encode(map[string]any{"type": "ERROR", "object": failure(apierrors.NewResourceExpired("injected"))})
		}
		cancel()
		writer.Close()
		upstream.Close()
	}()
	return nil
}

func (p *Proxy) relay(ctx context.Context, resource string, frames <-chan frame, to io.Writer) {
	for {
		select {
		case <-ctx.Done():
			return
		case f, open := <-frames:
			if !open || !p.awaitLag(ctx, resource, f.at) {
				return
			}
			if _, err := to.Write(f.text); err != nil {
				return
			}
		}
	}
}

// readFrames keeps reading while the operator does not, or the API server would end the watch.
func readFrames(ctx context.Context, upstream io.Reader) <-chan frame {
	frames := make(chan frame, 4096)
	go func() {
		defer close(frames)
		for lines := bufio.NewReader(upstream); ; {
			text, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			select {
			case frames <- frame{time.Now(), text}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return frames
}
