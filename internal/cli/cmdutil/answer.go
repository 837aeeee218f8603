package cmdutil

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/internal/cli/cluster"
)

// patience is how long a command waits for the operator to answer a write.
const patience = 5 * time.Second

// errNoAnswer says that a write is stored, and its effect not yet known.
var errNoAnswer = errors.New("is stored, but the operator's answer is not known yet")

// Briefly shows answered each version of obj until it is content, for a few
// seconds at most. kind is an empty list of obj's kind.
func (t *Target) Briefly(ctx context.Context, kind client.ObjectList, obj client.Object, answered func(client.Object) bool) error {
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := t.Until(brief, kind, obj.GetNamespace(), cluster.Named(obj.GetName()), func(found []client.Object) (bool, error) {
		return len(found) == 1 && answered(found[0]), nil
	})
	if err != nil && ctx.Err() == nil && (brief.Err() != nil || apierrors.IsForbidden(err)) {
		return fmt.Errorf("%s %w", Ref(obj), errNoAnswer)
	}
	return err
}

// Tolerate turns the error of a Briefly that got no answer into a warning.
func (e *Env) Tolerate(err error) error {
	if errors.Is(err, errNoAnswer) {
		e.Warn("%v", err)
		return nil
	}
	return err
}
