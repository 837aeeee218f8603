package history

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// Log is a history for people: one line for each event and each fault. The zero
// value is empty, and safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	lines   []line
	writers map[int64]string
	ledgers map[string][]string
}

type line struct {
	at       time.Time
	revision int64
	text     string
}

// Note adds a line that is no event, such as a fault.
func (l *Log) Note(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line{at: time.Now(), text: "! " + fmt.Sprintf(format, args...)})
}

// Attribute says who wrote a revision.
func (l *Log) Attribute(revision int64, writer string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.writers == nil {
		l.writers = map[int64]string{}
	}
	l.writers[revision] = writer
}

// Add adds an event.
func (l *Log) Add(e Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var kind, detail string
	switch o := e.Object.(type) {
	case *v1alpha1.ReviewWindow:
		kind, detail = "window", l.describeWindow(o)
	case *v1alpha1.CapacitySnapshot:
		kind, detail = "snapshot", fmt.Sprintf("of %s capacity=%d captured=%s %s", o.Spec.Window, o.Spec.Capacity, clock(o.Spec.CapturedAt), o.Status.Reason)
	case *v1alpha1.ReviewItem:
		kind, detail = "item", describeItem(o)
	case *v1alpha1.ReviewTransition:
		kind, detail = "transition", fmt.Sprintf("%s %s %s%s %s %s", o.Spec.Action, o.Spec.Item, o.Spec.ToScope, clock(o.Spec.Until), o.Status.State, o.Status.Reason)+describeOutbox(o.Status.Delivery)
	}
	if e.Deleted {
		detail = "deleted"
	}
	l.lines = append(l.lines, line{e.Seen, e.Revision, kind + " " + e.Object.GetName() + " " + detail})
}

// describeWindow gives the reservations that came and went, not all of them.
func (l *Log) describeWindow(w *v1alpha1.ReviewWindow) string {
	text := fmt.Sprintf("gen=%d %s..%s %s limit=%d v%d used=%d consumed=%d", w.Generation, clock(w.Spec.Start), clock(w.Spec.End),
		w.Spec.Mode, w.Spec.QueueLimit, w.Status.LedgerVersion, w.Status.Used, w.Status.Consumed)
	if seal := w.Status.Sealed; seal != nil {
		text += fmt.Sprintf(" sealed=%s@%s", seal.By, clock(seal.At))
	}
	var now []string
	for _, r := range w.Status.Reservations {
		entry := fmt.Sprintf("%s (cost %d, %s v%d)", r.Item, r.Cost, r.From, r.Version)
		if r.Replaces != "" {
			entry += " replaces " + string(r.Replaces)
		}
		if r.Orphan {
			entry += " orphan"
		}
		now = append(now, entry)
	}
	if l.ledgers == nil {
		l.ledgers = map[string][]string{}
	}
	was := l.ledgers[w.Name]
	l.ledgers[w.Name] = now
	return text + missing(was, now, " - ") + missing(now, was, " + ")
}

func missing(these, from []string, sign string) string {
	var text strings.Builder
	for _, entry := range these {
		if !slices.Contains(from, entry) {
			text.WriteString(sign + entry)
		}
	}
	return text.String()
}

func describeItem(item *v1alpha1.ReviewItem) string {
	s := &item.Status
	if s.State == "" {
		return fmt.Sprintf("new in %s %s cost=%d class=%s subject %s", item.Spec.Scope, item.Spec.Revision, item.Spec.Cost, item.Spec.Class, item.Spec.Subject)
	}
	text := fmt.Sprintf("%s %s in %s", s.State, s.Reason, s.Scope)
	if r := s.Record; r != nil {
		text += fmt.Sprintf(" (%s %s v%d at %s)", r.Decision, r.Window, r.LedgerVersion, clock(r.DecidedAt))
	}
	if s.Replaces != nil {
		text += " replaces " + string(s.Replaces.Item)
	}
	if s.SupersededBy != "" {
		text += " by " + string(s.SupersededBy)
	}
	for _, t := range s.Transitions {
		text += " " + t.Name
	}
	return text + describeOutbox(s.Delivery)
}

func describeOutbox(box *v1alpha1.Outbox) (text string) {
	for _, e := range box.Undelivered() {
		text += fmt.Sprintf(" [%s %.6s", e.Type, e.ID)
		if e.Orphan != nil {
			text += " of " + string(e.Orphan.Item) + " "
		}
		text += "]"
	}
	return text
}

// clock shortens a time to its minutes and seconds.
func clock(t v1alpha1.Time) string {
	parsed, err := t.Parse()
	if err != nil {
		return ""
	}
	return parsed.UTC().Format("04:05")
}

// Lines returns the lines that have one of the words, or without any all lines.
func (l *Log) Lines(words ...string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lines []string
	for _, line := range l.lines {
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line.text+" ", " "+word+" ") }) {
			lines = append(lines, fmt.Sprintf("%s %6d %-4s %s", line.at.UTC().Format("04:05.000"), line.revision, l.writers[line.revision], line.text))
		}
	}
	return lines
}
