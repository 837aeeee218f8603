package delivery

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func (r *reconciler) cacheIsBehind(name types.NamespacedName, holders []holder) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.names[name].isAhead(holders)
}

func (s *nameState) isAhead(holders []holder) bool {
	for _, h := range holders {
		if s != nil && len(pending(h)) > 0 {
			if order, err := resourceversion.CompareResourceVersion(s.written[h.GetUID()], h.GetResourceVersion()); err == nil && order > 0 {
				return true
			}
		}
	}
	return false
}

// dispatch makes the couriers under a name those of the jobs that are due.
func (r *reconciler) dispatch(ctx context.Context, name types.NamespacedName, holders []holder, due map[job]parcel) {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.names[name]
	if r.running.Err() != nil || state.isAhead(holders) {
		return
	}
	if state == nil {
		state = &nameState{couriers: map[job]*courier{}, written: map[types.UID]string{}}
	}
	stopping := false
	for j, c := range state.couriers {
		if _, wanted := due[j]; !wanted {
			c.stop()
			stopping = true
		}
	}
	for j, p := range due {
		// One that is stopping may still be sending. It asks for a reconcile when it is done.
		if state.couriers[j] == nil && !stopping {
			state.couriers[j] = r.start(ctx, name, state, j, p)
		}
	}
	if r.names[name] = state; len(state.couriers) == 0 {
		delete(r.names, name)
	}
}

func (r *reconciler) start(ctx context.Context, name types.NamespacedName, state *nameState, j job, p parcel) *courier {
	ctx, stop := context.WithCancel(log.IntoContext(r.running, log.FromContext(ctx).WithValues("event", j.id)))
	c := &courier{reconciler: r, job: j, parcel: p, stop: stop}
	r.couriers.Go(func() {
		defer stop()
		c.run(ctx)
		r.mu.Lock()
		delete(state.couriers, j)
		if c.holder != p.holder {
			state.written[j.uid] = c.holder.GetResourceVersion()
		}
		r.mu.Unlock()
		r.queue.Add(reconcile.Request{NamespacedName: name})
	})
	return c
}
