package admission

import "cmp"

// Order is a position in creation order. Sequence breaks ties within a second.
type Order struct {
	Created  int64
	Sequence int64
}

// Compare returns a negative number if o came first.
func (o Order) Compare(other Order) int {
	if o.Created != other.Created {
		return cmp.Compare(o.Created, other.Created)
	}
	return cmp.Compare(o.Sequence, other.Sequence)
}

func (o Order) justBefore() Order {
	return Order{o.Created, max(o.Sequence-1, 0)}
}

func earlier(a, b Order) Order {
	if b.Compare(a) < 0 {
		return b
	}
	return a
}

// Mark identifies an item's last Defer or Reassign; the zero value is none. A
// reservation carries the mark under which it was made, so a stale view of an
// item that once left cannot release the reservation that it has since won.
type Mark struct {
	Order Order
	Key   string
}

// after ignores order for one and the same transition, because a restore gives
// it a new creation time.
func (m Mark) after(other Mark) bool {
	return m.Key != other.Key && m.Order.Compare(other.Order) > 0
}
