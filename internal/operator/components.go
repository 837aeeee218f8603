package operator

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// addComponents registers the controllers and the webhooks.
func addComponents(_ context.Context, _ manager.Manager, _ Options) error {
	return nil
}
