package proxy

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Response is what the operator gets. With nil its connection breaks.
type Response = *httptest.ResponseRecorder

// A Fault answers one request. Calling send lets the API server have it.
type Fault func(send func() Response) Response

// A Trap applies a fault to one request.
type Trap struct {
	// Sprung is closed when a request has matched, and Done when the fault has returned.
	Sprung, Done chan struct{}

	match func(Request) bool
	fault Fault
}

// Trap applies fault to the next write or live read that matches.
func (p *Proxy) Trap(match func(Request) bool, fault Fault) *Trap {
	trap := &Trap{Sprung: make(chan struct{}), Done: make(chan struct{}), match: match, fault: fault}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traps = append(p.traps, trap)
	return trap
}

// Disarm removes a trap, and reports whether it had sprung.
func (p *Proxy) Disarm(trap *Trap) (sprung bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.traps, trap)
	if i >= 0 {
		p.traps = slices.Delete(p.traps, i, i+1)
	}
	return i < 0
}

// Writes matches the writes of one resource.
func Writes(resource string) func(Request) bool {
	return func(r Request) bool { return r.Write && r.Resource == resource }
}

// Reserves matches the writes of a window that name an item.
func Reserves(window, item string) func(Request) bool {
	return func(r Request) bool {
		return r.Write && r.Resource == "reviewwindows" && r.Name == window && bytes.Contains(r.Body, []byte(strconv.Quote(item)))
	}
}

// Refuse answers with an error of the API server's, which never sees the request.
func Refuse(code int) Fault {
	return func(func() Response) Response {
		response := httptest.NewRecorder()
		response.Header().Set("Content-Type", "application/json")
		response.WriteHeader(code)
		_ = json.NewEncoder(response).Encode(failure(apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "injected", 0, false)))
		return response
	}
}

func failure(err *apierrors.StatusError) metav1.Status {
	status := err.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	return status
}

// AfterCommit lets the request take effect, and then answers as fault does.
func AfterCommit(fault Fault) Fault {
	return func(send func() Response) Response {
		response := send()
		return fault(func() Response { return response })
	}
}

// Drop breaks the connection.
func Drop(func() Response) Response { return nil }

// Delay holds the request back.
func Delay(d time.Duration) Fault {
	return func(send func() Response) Response {
		time.Sleep(d)
		return send()
	}
}

// Park holds the request back until release is closed.
func Park(release <-chan struct{}) Fault {
	return func(send func() Response) Response {
		<-release
		return send()
	}
}

// LandLate breaks the connection at once, and lets the request take effect later.
func LandLate(d time.Duration) Fault {
	return func(send func() Response) Response {
		time.AfterFunc(d, func() { send() })
		return nil
	}
}
