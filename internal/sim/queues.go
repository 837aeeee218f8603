package sim

// job is a request that the model keeps.
type job struct {
	// at is the tick at which a waiting job was offered, or at which a running one ends.
	at    int64
	id    uint32
	class int32
}

// fifo is a ring of jobs whose size is a power of two. It grows to the longest that it has been.
type fifo struct {
	jobs      []job
	head, len int
}

func (q *fifo) at(i int) job {
	return q.jobs[(q.head+i)&(len(q.jobs)-1)]
}

func (q *fifo) push(j job) {
	if q.len == len(q.jobs) {
		q.grow()
	}
	q.jobs[(q.head+q.len)&(len(q.jobs)-1)] = j
	q.len++
}

func (q *fifo) grow() {
	jobs := make([]job, max(16, 2*q.len))
	n := copy(jobs, q.jobs[q.head:])
	copy(jobs[n:], q.jobs[:q.head])
	q.jobs, q.head = jobs, 0
}

func (q *fifo) pop() job {
	j := q.jobs[q.head]
	q.head = (q.head + 1) & (len(q.jobs) - 1)
	q.len--
	return j
}

// calendar holds the running jobs, soonest to end first. Jobs of one length end in the order in
// which they started and need no sorting; only those that end out of turn go through the heap.
// The heap is written out because container/heap allocates for each job.
type calendar struct {
	inTurn fifo
	heap   []job
	len    int
	// soonest is the tick at which the next job ends, or never.
	soonest int64
}

func (c *calendar) add(j job) {
	c.len++
	c.soonest = min(c.soonest, j.at)
	if c.inTurn.len == 0 || c.inTurn.at(c.inTurn.len-1).at <= j.at {
		c.inTurn.push(j)
		return
	}
	c.heap = append(c.heap, j)
	c.rise(len(c.heap)-1, j)
}

// take removes the job that ends soonest.
func (c *calendar) take() job {
	var j job
	if len(c.heap) > 0 && c.heap[0].at == c.soonest {
		j = c.popHeap()
	} else {
		j = c.inTurn.pop()
	}
	c.len--
	c.soonest = never
	if c.inTurn.len > 0 {
		c.soonest = c.inTurn.at(0).at
	}
	if len(c.heap) > 0 {
		c.soonest = min(c.soonest, c.heap[0].at)
	}
	return j
}

// popHeap moves the hole at the root down to a leaf and fills it with the last job, which
// compares half as often as sinking that job from the root.
func (c *calendar) popHeap() job {
	heap, end := c.heap, len(c.heap)-1
	first, hole := heap[0], 0
	for child := 1; child < end; child = 2*hole + 1 {
		// The sign bit picks the sooner child without a branch that could not be predicted.
		child -= int((heap[child+1].at - heap[child].at) >> 63)
		heap[hole], hole = heap[child], child
	}
	c.rise(hole, heap[end])
	c.heap = heap[:end]
	return first
}

func (c *calendar) rise(hole int, j job) {
	for hole > 0 && c.heap[(hole-1)/2].at > j.at {
		c.heap[hole], hole = c.heap[(hole-1)/2], (hole-1)/2
	}
	c.heap[hole] = j
}
