package faults

import (
	"fmt"
	"testing"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/test/faults/proxy"
)

// A new list is not in creation order. By name, each Cancel comes long before its item's Complete.
func TestTheFirstEndCountsAfterAWatchExpires(t *testing.T) {
	r := newRig(t, sharedPlane(t))
	o := r.startOperator("op", product)
	r.openScope(1)
	var line []*v1alpha1.ReviewItem
	for i := range 100 {
		line = append(line, item(fmt.Sprint("i-", i), 1))
		r.create(line[i])
	}
	r.awaitRest()

	o.Lag(transitions, proxy.Frozen)
	for _, held := range line {
		for _, action := range []v1alpha1.Action{v1alpha1.ActionComplete, v1alpha1.ActionCancel} {
			end := transition(held, action)
			end.Name = action.Verb() + "-" + held.Name
			r.create(end)
		}
	}
	o.Expire(transitions)
	o.Heal()
	r.awaitRest()
	r.expectNoViolation()
}
