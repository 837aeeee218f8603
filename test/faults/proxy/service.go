package proxy

import (
	"context"
	"io"
	"net"
	"sync"
)

// Service does for the webhook what a Kubernetes Service does: it takes
// connections at one address to a replica that is ready.
type Service struct {
	listener net.Listener

	mu        sync.Mutex
	down      bool
	endpoints map[string]bool
	// route ends when connections have to be made anew.
	route   context.Context
	reroute context.CancelFunc
}

// Listen returns a service without endpoints.
func Listen(address string) (*Service, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &Service{listener: listener, endpoints: map[string]bool{}}
	s.route, s.reroute = context.WithCancel(context.Background())
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(conn)
		}
	}()
	return s, nil
}

// SetReady adds or removes an endpoint.
func (s *Service) SetReady(address string, ready bool) {
	s.change(func() { s.endpoints[address] = ready })
}

// SetDown makes every connection fail, or ends that.
func (s *Service) SetDown(down bool) {
	s.change(func() { s.down = down })
}

// Close stops listening.
func (s *Service) Close() {
	s.SetDown(true)
	s.listener.Close()
}

func (s *Service) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.reroute()
	s.route, s.reroute = context.WithCancel(context.Background())
}

func (s *Service) pick() (route context.Context, address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for address, ready := range s.endpoints {
		if ready && !s.down {
			return s.route, address
		}
	}
	return nil, ""
}

func (s *Service) serve(conn net.Conn) {
	defer conn.Close()
	route, address := s.pick()
	if address == "" {
		return
	}
	replica, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer context.AfterFunc(route, func() { replica.Close() })()
	go func() {
		_, _ = io.Copy(replica, conn)
		replica.Close()
	}()
	_, _ = io.Copy(conn, replica)
}
