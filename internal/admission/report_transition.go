package admission

import (
	"cmp"
	"fmt"
)

// Outcome is a new status for a transition.
type Outcome struct {
	Transition *Transition
	Scope      string
	Effect     Effect
	Reason     Reason
	Message    string
	Order      Order
	Replaced   *Record
}

// reportTransitions says what became of each unsettled transition. It goes by
// what items already say, so that APPLIED is never ahead of the effect.
func (p *planner) reportTransitions() {
	if len(p.scope.Unsettled) == 0 {
		return
	}
	named := map[string]bool{}
	for _, t := range p.scope.Unsettled {
		named[t.Item] = true
	}
	entries := p.byName(func(name string) bool { return named[name] })
	for _, t := range p.scope.Unsettled {
		o, list := p.outcome(t, entries[t.Item], cmp.Or(p.holdings[t.Item], p.replaced[t.Item]))
		if o.Effect == "" {
			p.plan.Again = p.plan.Again || p.preparing || entries[t.Item] != nil && entries[t.Item].told
		} else if o.Effect != t.Effect || o.Reason != t.Reason {
			o.Transition, o.Scope, o.Order = t, p.scope.Name, cmp.Or(o.Order, t.Order)
			*list = append(*list, o)
		}
	}
}

// outcome returns no effect while a write that decides it is still to come.
func (p *planner) outcome(t *Transition, e *entry, h *holding) (Outcome, *[]Outcome) {
	list := &p.plan.Outcomes
	switch {
	case h != nil && h.entry == nil && h.Revision == t.Revision && t.Action != CarryOver:
		return p.orphanOutcome(t, h), &p.plan.OrphanEnds
	case t.Action == CarryOver && h != nil && h.Revision == t.Revision:
		return p.carryOutcome(t, h), list
	case e == nil && h == nil:
		return Outcome{Effect: Waiting, Reason: UnknownItem,
			Message: fmt.Sprintf("There is no item or reservation named %s in this namespace. It takes effect if one is created.", t.Item)}, list
	case e == nil:
		return Outcome{Effect: Refused, Reason: WrongRevision, Message: WrongRevisionMessage(t.Ref, h.Revision)}, list
	case e.Revision != t.Revision:
		return Outcome{Effect: Refused, Reason: WrongRevision, Message: WrongRevisionMessage(t.Ref, e.Revision)}, list
	case e.told || e.Status.State == "":
		return Outcome{}, list
	}
	return p.itemOutcome(t, e), list
}

func (p *planner) itemOutcome(t *Transition, e *entry) Outcome {
	status := &e.Status
	own := copyIn(status.Applied, t)
	overridden := status.Record != nil && status.Record.Reason == Overridden
	switch {
	case own != nil && status.State != StateSuperseded && (t.Action != Override || overridden):
		o := tookEffect(t)
		if o.Order, o.Replaced = own.Order, own.Replaced; t.Ends() {
			o.Replaced = status.Record
		}
		return o
	case status.State.Final():
		return Outcome{Effect: Ignored, Reason: AlreadyFinished, Message: fmt.Sprintf("Item %s was %s already.", t.Item, status.State)}
	case t.Action == CarryOver:
		p.plan.Confirm.Windows = true
		return nothingToDo("Item %s has no reservation to carry over.", t.Item)
	case t.Action == Reassign && t.ToScope == status.Scope && copyIn(e.standing.inForce(), t) == nil:
		return nothingToDo("Item %s was in that scope already.", t.Item)
	case copyIn(e.standing.inForce(), t) == nil:
		return nothingToDo("Other transitions of item %s have the same effect, or came later.", t.Item)
	case t.Action == Override && status.State == StateAdmitted:
		return nothingToDo("Item %s was admitted already.", t.Item)
	case t.Action == Override || status.State == StateConflict:
		return Outcome{Effect: Waiting, Reason: status.Reason, Message: status.Message}
	}
	return Outcome{}
}

func (p *planner) orphanOutcome(t *Transition, h *holding) Outcome {
	if end := p.orphanEnd(h); end != nil && end.sameAs(t) {
		p.plan.Confirm.Windows, p.plan.Confirm.Items = true, append(p.plan.Confirm.Items, h.Item)
		o := tookEffect(t)
		o.Message += " The item was deleted, so this ends its reservation."
		return o
	}
	return nothingToDo("Item %s was deleted, and this does not change its reservation.", t.Item)
}

func (p *planner) carryOutcome(t *Transition, h *holding) Outcome {
	if p.preparing {
		return Outcome{}
	}
	var o Outcome
	switch target := p.carryTarget(t); {
	case target == h.book.window && h.From != "":
		o = tookEffect(t)
	case target == h.book.window:
		o = nothingToDo("Item %s was already in the window that was current. To move it to a later one, record another CarryOver once that is current.", t.Item)
	case target == nil || target.End <= p.now || target.Start < p.current.window.Start:
		o = Outcome{Effect: Ignored, Reason: TooLate,
			Message: "The window that was current when this was created is over. Record another CarryOver."}
	default:
		o = Outcome{Effect: Waiting, Reason: WindowClosed,
			Message: fmt.Sprintf("It takes effect once window %s is open and has room in its ledger.", target.Name)}
	}
	p.plan.Confirm.Windows = p.plan.Confirm.Windows || o.Effect.Settled()
	return o
}

func tookEffect(t *Transition) Outcome {
	return Outcome{Effect: Applied, Reason: TookEffect, Message: fmt.Sprintf("%s took effect on item %s.", t.Action, t.Item)}
}

func nothingToDo(format, item string) Outcome {
	return Outcome{Effect: Ignored, Reason: NothingToDo, Message: fmt.Sprintf(format, item)}
}
