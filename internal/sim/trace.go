package sim

// Kind says what happened in an Event.
type Kind string

// The kinds of event. Paused and Resumed are about the producer, the rest about a request.
const (
	Started   Kind = "started"
	Queued    Kind = "queued"
	Completed Kind = "completed"
	Rejected  Kind = "rejected"
	HeldBack  Kind = "heldBack"
	Held      Kind = "held"
	Paused    Kind = "paused"
	Resumed   Kind = "resumed"
)

// Reason says why a request was rejected or held. A Held event has the operator's own reason.
type Reason string

// The reasons for a rejection.
const (
	QueueFull Reason = "QUEUE_FULL"
	NoToken   Reason = "NO_TOKEN"
	Shed      Reason = "SHED"
)

// Event is one entry of a trace.
type Event struct {
	AtMillis int64 `json:"at"`
	Kind     Kind  `json:"kind"`
	// Request numbers the requests from 1, in the order in which they were offered.
	Request int64  `json:"request,omitempty"`
	Reason  Reason `json:"reason,omitempty"`
	// RetryAfterMillis is the time until the next token, for a request that found none.
	RetryAfterMillis int64 `json:"retryAfter,omitempty"`
}

// emit is kept small enough to inline, so that a run without a trace does not pay for one.
func (m *Model) emit(kind Kind, j job, reason Reason) {
	if m.Trace != nil {
		m.trace(kind, j, reason)
	}
}

func (m *Model) trace(kind Kind, j job, reason Reason) {
	event := Event{AtMillis: m.now * m.tickMillis, Kind: kind, Request: int64(j.id), Reason: reason}
	if reason == NoToken && m.bucket.wait() <= int64(MaxDuration/m.config.Tick) {
		event.RetryAfterMillis = m.bucket.wait() * m.tickMillis
	}
	m.Trace(event)
}

// State is what can be seen of a model at one time, beyond its Counts.
type State struct {
	// Queue and Line are the oldest requests that wait for a worker and for admission.
	Queue []int64 `json:"queue,omitempty"`
	Line  []int64 `json:"line,omitempty"`
	// Paused is the producer's state under Backpressure.
	Paused bool `json:"paused,omitempty"`
	// Tokens is the number of whole tokens in the bucket.
	Tokens int64 `json:"tokens,omitempty"`
	// Used is the number of units of the budget in use.
	Used int64 `json:"used,omitempty"`
}

// State returns the present state, with at most limit requests in each list.
func (m *Model) State(limit int) State {
	s := State{Paused: m.paused}
	for i := range min(m.queue.len, limit) {
		s.Queue = append(s.Queue, int64(m.queue.at(i).id))
	}
	if m.bucket != nil {
		m.bucket.refill(m.now)
		s.Tokens = m.bucket.tokens
	}
	if m.line != nil {
		s.Line, s.Used = m.line.oldest(limit), m.line.used(m.now)
	}
	return s
}

// Room is the waiting room as the policy uses it.
type Room struct {
	// Size is the number of jobs that may wait.
	Size int `json:"size"`
	// PauseAt and ResumeAt are the queue lengths that stop and restart the producer. PauseAt is 0
	// if nothing does.
	PauseAt  int `json:"pauseAt"`
	ResumeAt int `json:"resumeAt"`
}

// Room returns the model's waiting room.
func (m *Model) Room() Room {
	return m.room
}
