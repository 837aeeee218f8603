package schedule

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// WindowName returns the name of a schedule's window. It gives the start in UTC,
// which no clock change or edit of the zone makes ambiguous.
func WindowName(schedule string, start time.Time) string {
	return schedule + start.UTC().Format("-20060102-1504z")
}

// Owns reports whether s made w.
func Owns(s *v1alpha1.ReviewSchedule, w *v1alpha1.ReviewWindow) bool {
	return w.Labels[v1alpha1.LabelSchedule] == s.Name && w.Spec.Scope == s.Spec.Template.Scope
}

// planWindows plans the running window and the next, and returns the running one or nil.
func (p *planner) planWindows(windows []*v1alpha1.ReviewWindow) *v1alpha1.ReviewWindow {
	var latest *v1alpha1.ReviewWindow
	var ahead []*v1alpha1.ReviewWindow
	for _, w := range windows {
		switch start := instant(w.Spec.Start); {
		case !Owns(p.schedule, w):
		case start.After(p.now):
			ahead = append(ahead, w)
		case p.runs(w) && (latest == nil || start.After(instant(latest.Spec.Start))):
			latest = w
		}
	}

	// A running window outlives an edit of the calendar: a second one in its
	// place would start again with nothing consumed.
	var running *v1alpha1.ReviewWindow
	if latest != nil {
		running = p.update(latest, p.calendar.End(instant(latest.Spec.Start), p.now))
	} else if last := p.calendar.Last(p.now); last.End.After(p.now) {
		running = p.ensure(last, windows, false)
	}
	if running != nil && p.runs(running) {
		p.Status.Window = v1alpha1.Name(running.Name)
		p.wakeAt(instant(running.Spec.End))
	} else {
		running = nil
	}

	next := p.calendar.Next(p.now)
	name, paused := WindowName(p.schedule.Name, next.Start), false
	for _, w := range ahead {
		// One that has been opened has a ledger, whatever this clock says.
		if w.Name != name && !p.upToDate(w) && w.Status.OpenedAt == "" && w.Annotations[v1alpha1.AnnotationLedger] == "" {
			p.Delete, paused = append(p.Delete, w.DeepCopy()), paused || pausedByHand(w)
		}
		p.wakeAt(instant(w.Spec.Start))
	}
	p.ensure(next, windows, paused)
	p.Status.NextWindow, p.Status.NextStart = v1alpha1.Name(name), v1alpha1.NewTime(next.Start)
	p.wakeAt(next.Start)
	return running
}

func (p *planner) runs(w *v1alpha1.ReviewWindow) bool {
	return !instant(w.Spec.Start).After(p.now) && instant(w.Spec.End).After(p.now)
}

// ensure returns a period's window, or nil if another has its name.
func (p *planner) ensure(period Period, windows []*v1alpha1.ReviewWindow, paused bool) *v1alpha1.ReviewWindow {
	name := WindowName(p.schedule.Name, period.Start)
	i := slices.IndexFunc(windows, func(w *v1alpha1.ReviewWindow) bool { return w.Name == name })
	switch {
	case i < 0:
		w := &v1alpha1.ReviewWindow{ObjectMeta: p.newMeta(name), Spec: v1alpha1.ReviewWindowSpec{Start: v1alpha1.NewTime(period.Start)}}
		if paused {
			w.Spec.Mode = v1alpha1.ModePaused
		}
		return p.update(w, period.End)
	case Owns(p.schedule, windows[i]):
		return p.update(windows[i], period.End)
	}
	p.nameTaken("ReviewWindow", name)
	return nil
}

// update gives a window the template, unless it has had this one. So an owner's
// edits stand until the schedule is edited, and a pause even then.
func (p *planner) update(was *v1alpha1.ReviewWindow, end time.Time) *v1alpha1.ReviewWindow {
	if p.upToDate(was) {
		return was
	}
	w := was.DeepCopy()
	w.Spec.WindowSettings = *p.schedule.Spec.Template.DeepCopy()
	if end.After(instant(w.Spec.Start)) {
		w.Spec.End = v1alpha1.NewTime(end)
	}
	metav1.SetMetaDataAnnotation(&w.ObjectMeta, v1alpha1.AnnotationTemplate, p.fingerprint())
	delete(w.Annotations, v1alpha1.AnnotationTemplatePaused)
	if pausedByHand(was) {
		w.Spec.Mode = v1alpha1.ModePaused
	} else if w.Spec.Mode == v1alpha1.ModePaused {
		w.Annotations[v1alpha1.AnnotationTemplatePaused] = "true"
	}
	p.Put = append(p.Put, w)
	return w
}

func pausedByHand(w *v1alpha1.ReviewWindow) bool {
	return w.Spec.Mode == v1alpha1.ModePaused && w.Annotations[v1alpha1.AnnotationTemplatePaused] != "true"
}

func (p *planner) upToDate(w *v1alpha1.ReviewWindow) bool {
	return w.Annotations[v1alpha1.AnnotationTemplate] == p.fingerprint()
}

// fingerprint covers all of the spec that a window is made from.
func (p *planner) fingerprint() string {
	spec := &p.schedule.Spec
	text, _ := json.Marshal([]any{spec.Schedule, spec.TimeZone, spec.Duration, spec.Template}) // strings and numbers cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
