package controller

import (
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reviewbudget/reviewbudget/internal/alarm"
	"github.com/reviewbudget/reviewbudget/internal/mirror"
)

const longestSleep = time.Minute

// scopes is what the reconciler remembers of each scope between cycles.
type scopes struct {
	alarms alarm.Alarms
	queue  workqueue.TypedInterface[reconcile.Request]

	mu     sync.Mutex
	states map[mirror.Key]*scopeState
}

type scopeState struct {
	// woken is true if something has changed since the cycle began.
	woken atomic.Bool
	// unsure is true from a failed ledger write until the windows are read live.
	unsure bool
}

func newScopes(clock clock.WithDelayedExecution) *scopes {
	s := &scopes{states: map[mirror.Key]*scopeState{}}
	s.alarms.Clock, s.alarms.Ring = clock, func(request reconcile.Request) { s.wake(request.NamespacedName) }
	return s
}

// wake asks for a cycle, and cuts short the idle work of one that is running.
func (s *scopes) wake(key mirror.Key) {
	s.mu.Lock()
	if state := s.states[key]; state != nil {
		state.woken.Store(true)
	}
	s.mu.Unlock()
	s.queue.Add(reconcile.Request{NamespacedName: key})
}

func (s *scopes) begin(key mirror.Key) *scopeState {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.states[key] == nil {
		s.states[key] = &scopeState{}
	}
	s.states[key].woken.Store(false)
	return s.states[key]
}

// setAlarm wakes a scope at a time in seconds, or with 0 never.
func (s *scopes) setAlarm(key mirror.Key, at int64) {
	if request := (reconcile.Request{NamespacedName: key}); at == 0 {
		s.alarms.Clear(request)
	} else {
		s.alarms.Set(request, time.Unix(at, 0), longestSleep)
	}
}

func (s *scopes) forget(key mirror.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.states, key)
}
