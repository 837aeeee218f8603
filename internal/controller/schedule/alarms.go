package schedule

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// alarms is a source of reconciles at set times. It goes by the injected clock,
// which RequeueAfter would not.
type alarms struct {
	clock  clock.WithDelayedExecution
	queue  workqueue.TypedInterface[reconcile.Request]
	timers sync.Map // of reconcile.Request to clock.Timer
}

func newAlarms(clock clock.WithDelayedExecution) *alarms { return &alarms{clock: clock} }

// Start implements source.Source.
func (a *alarms) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	a.queue = queue
	return nil
}

// set replaces a request's alarm. It rings at due, or after longest if that is sooner.
func (a *alarms) set(request reconcile.Request, due time.Time, longest time.Duration) {
	a.clear(request)
	a.timers.Store(request, a.clock.AfterFunc(min(due.Sub(a.clock.Now()), longest), func() { a.queue.Add(request) }))
	if !a.clock.Now().Before(due) {
		a.queue.Add(request)
	}
}

func (a *alarms) clear(request reconcile.Request) {
	if timer, ok := a.timers.LoadAndDelete(request); ok {
		timer.(clock.Timer).Stop()
	}
}
